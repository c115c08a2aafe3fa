// SPDX-License-Identifier: LGPL-2.1-or-later
#include "descriptor/ldo_settings.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "ldoscene/frame.h"
#include "picture/picture.h"

namespace ldoscene {
namespace {

constexpr int kMaxPictureSide = 1024;

bool is_picture_side(int side) {
  return side >= kBlockSize && side <= kMaxPictureSide && side % kBlockSize == 0;
}

}  // namespace

void validate(const LdoSettings& settings) {
  if (!is_picture_side(settings.picture.width) || !is_picture_side(settings.picture.height)) {
    throw Error("the picture's width and height must be multiples of 8, from 8 to " +
                std::to_string(kMaxPictureSide));
  }
  if (settings.bins < 2 || settings.bins > kMaxBins) {
    throw Error("the number of bins must be from 2 to " + std::to_string(kMaxBins));
  }
  if (!(settings.threshold >= 0 && settings.threshold < 1)) {
    throw Error("the threshold must be at least 0 and below 1");
  }
  if (!settings.idf.empty() && std::ssize(settings.idf) != settings.bins) {
    throw Error("idf must hold one weight for each bin");
  }
  if (std::any_of(settings.idf.begin(), settings.idf.end(),
                  [](float weight) { return !std::isfinite(weight) || weight < 0; })) {
    throw Error("idf weights must be finite and at least 0");
  }
}

}  // namespace ldoscene
