// SPDX-License-Identifier: LGPL-2.1-or-later
#include "descriptor/gist/pooling.h"

#include <cmath>
#include <numeric>

namespace ldoscene {
namespace {

// `position` runs from 0 to 1 across the picture.
float membership(float position, int part) {
  const float at = std::clamp(position * Pooling::kStrips - 0.5F, 0.0F, Pooling::kStrips - 1.0F);
  return std::max(0.0F, 1 - std::abs(at - static_cast<float>(part)));
}

}  // namespace

Pooling::Pooling(Size tiles, bool staggered)
    : tiles_(tiles),
      staggered_(staggered ? Size{tiles.width - 1, tiles.height - 1} : Size{}),
      weights_(kRows, tiles.width * tiles.height + staggered_.width * staggered_.height) {
  int block = 0;
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x, ++block) {
      place(block, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
      weights_[kWithRight][block] = x + 1 < tiles.width ? 1 : 0;
      weights_[kWithLower][block] = y + 1 < tiles.height ? 1 : 0;
    }
  }
  for (int y = 1; y <= staggered_.height; ++y) {
    for (int x = 1; x <= staggered_.width; ++x, ++block) {
      place(block, static_cast<float>(x), static_cast<float>(y));
    }
  }
  for (int row = 0; row < kRows; ++row) {
    float* weights = weights_[row];
    const float total = std::accumulate(weights, weights + blocks(), 0.0F);
    std::for_each_n(weights, blocks(), [total](float& weight) { weight /= total; });
  }
}

void Pooling::place(int block, float x, float y) {
  weights_[kWhole][block] = 1;
  for (int strip = 0; strip < kStrips; ++strip) {
    const float in_strip = membership(y / static_cast<float>(tiles_.height), strip);
    weights_[kFirstStrip + strip][block] = in_strip;
    for (int column = 0; column < kStrips; ++column) {
      weights_[kFirstCell + strip * kStrips + column][block] =
          in_strip * membership(x / static_cast<float>(tiles_.width), column);
    }
  }
}

}  // namespace ldoscene
