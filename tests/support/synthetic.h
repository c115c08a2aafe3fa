// SPDX-License-Identifier: LGPL-2.1-or-later
// Pictures made from a seed, as fixtures.
#pragma once

#include "base/plane.h"
#include "ldoscene/frame.h"
#include "support/data.h"

namespace ldoscene::test {

// Y, Cb and Cr side by side for each pixel.
struct Pixels {
  Size size;
  Bytes samples;

  uint8_t* at(int x, int y) { return &samples[(static_cast<size_t>(y) * size.width + x) * 3]; }
  const uint8_t* at(int x, int y) const { return const_cast<Pixels*>(this)->at(x, y); }
  RawFrame raw() const;
};

Pixels flat_pixels(Size size, uint8_t luma);

// Overlapping coloured rectangles, placed alike at every size, under noise of up to +-`noise`.
Pixels random_pixels(Size size, uint32_t seed, int noise = 8);

}  // namespace ldoscene::test
