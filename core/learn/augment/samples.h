// SPDX-License-Identifier: LGPL-2.1-or-later
// Loops over the samples of a picture, for the effects.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "picture/picture.h"

namespace ldoscene {

inline constexpr float kWhite = 255;
inline constexpr float kWideAspect = 16.0F / 9;  // that of most video

inline std::array<Plane<float>*, 3> planes_of(Picture& picture) {
  return {&picture.luma, &picture.cb, &picture.cr};
}

// Calls change(sample, x, y) within a box.
template <typename Change>
void for_box(Plane<float>& plane, int left, int top, int right, int bottom, const Change& change) {
  for (int y = std::max(top, 0); y < std::min(bottom, plane.height()); ++y) {
    float* row = plane.row(y);
    for (int x = std::max(left, 0), end = std::min(right, plane.width()); x < end; ++x) {
      change(row[x], x, y);
    }
  }
}

template <typename Change>
void for_all(Plane<float>& plane, const Change& change) {
  for_box(plane, 0, 0, plane.width(), plane.height(), change);
}

// `curve` maps 0..1 to about the same range.
template <typename Curve>
void apply_curve(Plane<float>& luma, const Curve& curve) {
  constexpr int kSteps = 1023;
  std::array<float, kSteps + 1> table{};
  for (int i = 0; i <= kSteps; ++i) {
    table[i] = kWhite * std::min(curve(static_cast<float>(i) / kSteps), 1.0F);
  }
  for_all(luma, [&](float& sample, int, int) {
    sample = table[std::clamp(static_cast<int>(sample * ((kSteps + 1) / kWhite)), 0, kSteps)];
  });
}

inline float mean_luma(const Picture& picture) {
  float sum = 0;
  for (int y = 0; y < picture.luma.height(); ++y) {
    sum += std::reduce(picture.luma.row(y), picture.luma.row(y) + picture.luma.width());
  }
  return sum / static_cast<float>(picture.luma.width() * picture.luma.height());
}

}  // namespace ldoscene
