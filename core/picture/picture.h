// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/plane.h"

namespace ldoscene {

inline constexpr int kBlockSize = 8;
inline constexpr int kBlockArea = kBlockSize * kBlockSize;

// A frame, upright and squeezed to the small fixed size that a model was trained on.
struct Picture {
  // Both sides are multiples of kBlockSize.
  explicit Picture(Size size)
      : luma(size), cb({size.width / kBlockSize, size.height / kBlockSize}), cr(cb.size()) {}

  Plane<float> luma;  // 0 to 255
  Plane<float> cb;    // one sample a block, -128 to 127; zero for a grey frame
  Plane<float> cr;
};

}  // namespace ldoscene
