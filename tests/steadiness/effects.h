// SPDX-License-Identifier: LGPL-2.1-or-later
// What light, weather and vandals do to a picture. Lengths are shares of its width.
#pragma once

#include "support/synthetic.h"

namespace ldoscene::test {

struct Grade {
  double gain = 1;
  double offset = 0;  // grey levels
  double gamma = 1;   // above 1 lifts the shadows
  double saturation = 1;
};

struct Move {
  double right = 0;
  double down = 0;
  double degrees = 0;
  double zoom = 1;
};

Pixels graded(Pixels pixels, const Grade& grade);
Pixels noisy(Pixels pixels, double deviation, uint32_t seed);
Pixels mixed(Pixels from, const Pixels& to, double share);
Pixels blurred(Pixels pixels, double deviation);
Pixels moved(const Pixels& pixels, const Move& move);
// `cover` in place of the left part of the picture.
Pixels covered(Pixels pixels, const Pixels& cover, double share);
// Grey and a little soft, with plants brighter, under a lamp that lights the foreground.
Pixels infrared(Pixels pixels);
// With sharp white marks in two corners, like a camera's clock and name.
Pixels captioned(Pixels pixels);

}  // namespace ldoscene::test
