// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies of a picture as other cameras would have delivered it.
#pragma once

#include "learn/augment/dice.h"
#include "learn/example.h"
#include "picture/frame_reader.h"

namespace ldoscene {

enum class Lighting {
  kOwn,          // at another exposure, and sometimes grey or tinted
  kOwnInColour,  // never grey or tinted
  kNight,
  kInfrared,
};

struct Staging {
  Lighting lighting = Lighting::kOwn;
  bool looks_down = false;  // sees only the lower part, askew and with passers-by
};

// Owns working memory, so use one a thread. Each function throws Error if the frame is unreadable.
class Augmenter {
 public:
  // The fair protocol: a random crop, a resize to a video size and a new JPEG encoding at a random
  // quality.
  Image fair_copy(const Frame& frame, Dice& dice);

  // Varies all that differs between cameras. `picture` is the size that the copy will be read at.
  Image camera_copy(const Frame& frame, Size picture, Staging staging, Dice& dice);

 private:
  Picture read(Frame frame, const Region& part, Size size);

  FrameReader reader_;
};

}  // namespace ldoscene
