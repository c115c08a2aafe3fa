// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/synthetic.h"

#include <algorithm>
#include <random>

namespace ldoscene::test {

RawFrame Pixels::raw() const {
  RawFrame frame{size.width, size.height, ColourModel::kYuv};
  for (int c = 0; c < 3; ++c) {
    frame.components[c] = {
        .data = samples.data() + c, .row_stride = ptrdiff_t{3} * size.width, .pixel_stride = 3};
  }
  return frame;
}

Pixels flat_pixels(Size size, uint8_t luma) {
  Pixels pixels{size, Bytes(size_t{3} * size.width * size.height, 128)};
  for (size_t i = 0; i < pixels.samples.size(); i += 3) {
    pixels.samples[i] = luma;
  }
  return pixels;
}

Pixels random_pixels(Size size, uint32_t seed, int noise) {
  std::minstd_rand random(seed + 1);
  const auto below = [&random](int limit) { return static_cast<int>((random() >> 8) % limit); };
  Pixels pixels = flat_pixels(size, 128);
  for (int rectangle = 0; rectangle < 40; ++rectangle) {
    const int left = below(1000) * size.width / 1000;
    const int top = below(1000) * size.height / 1000;
    const int right = std::min(size.width, left + below(500) * size.width / 1000 + 1);
    const int bottom = std::min(size.height, top + below(500) * size.height / 1000 + 1);
    const std::array colour{40 + below(176), 108 + below(40), 108 + below(40)};
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        std::copy(colour.begin(), colour.end(), pixels.at(x, y));
      }
    }
  }
  for (uint8_t& sample : pixels.samples) {
    sample = static_cast<uint8_t>(std::clamp(sample + below(2 * noise + 1) - noise, 0, 255));
  }
  return pixels;
}

}  // namespace ldoscene::test
