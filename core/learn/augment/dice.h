// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace ldoscene {

// Random draws that are the same with every standard library, as its distributions are not.
class Dice {
 public:
  // Each `stream` of a seed gives draws of its own.
  Dice(uint32_t seed, uint32_t stream) : engine_(uint64_t{seed} << 32 | stream) {}

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24F;
  }
  // Even on a logarithmic scale.
  float factor(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
  int below(int count) { return static_cast<int>(engine_() % count); }
  bool chance(float probability) { return between(0, 1) < probability; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ldoscene
