// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/effects.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace ldoscene::test {
namespace {

uint8_t level(float value) { return static_cast<uint8_t>(std::clamp(value + 0.5F, 0.0F, 255.0F)); }

// Blurs the columns of `count` rows, and leaves them as rows.
std::vector<float> blur_and_transpose(const std::vector<float>& in, int count, float deviation) {
  const int length = static_cast<int>(in.size()) / count;
  const int reach = static_cast<int>(3 * deviation) + 1;
  std::vector<float> kernel;
  float total = 0;
  for (int k = -reach; k <= reach; ++k) {
    total +=
        kernel.emplace_back(std::exp(static_cast<float>(-k * k) / (2 * deviation * deviation)));
  }
  std::vector<float> out(in.size());
  for (int y = 0; y < count; ++y) {
    std::vector<float> sums(length);
    for (int k = -reach; k <= reach; ++k) {
      const float* row = &in[static_cast<size_t>(std::clamp(y + k, 0, count - 1)) * length];
      const float weight = kernel[k + reach] / total;
      for (int x = 0; x < length; ++x) {
        sums[x] += weight * row[x];
      }
    }
    for (int x = 0; x < length; ++x) {
      out[x * count + y] = sums[x];
    }
  }
  return out;
}

// Beyond the picture lies its mirror image.
float mirrored(float place, int size) {
  const auto last = static_cast<float>(size - 1);
  return std::clamp(last - std::abs(last - std::abs(place)), 0.0F, last - 0.01F);
}

}  // namespace

Pixels graded(Pixels pixels, const Grade& grade) {
  std::array<uint8_t, 256> luma{};
  std::array<uint8_t, 256> chroma{};
  for (int i = 0; i < 256; ++i) {
    const double lifted = 255 * std::pow(i / 255.0, 1 / grade.gamma);
    luma[i] = level(static_cast<float>(lifted * grade.gain + grade.offset));
    chroma[i] = level(static_cast<float>(128 + (i - 128) * grade.gain * grade.saturation));
  }
  for (size_t i = 0; i < pixels.samples.size(); i += 3) {
    uint8_t* pixel = &pixels.samples[i];
    pixel[0] = luma[pixel[0]];
    pixel[1] = chroma[pixel[1]];
    pixel[2] = chroma[pixel[2]];
  }
  return pixels;
}

Pixels noisy(Pixels pixels, double deviation, uint32_t seed) {
  constexpr size_t kRun = 4096;
  static const std::vector<float> kNoise = [] {
    std::mt19937 random(1);
    std::vector<float> noise(64 * kRun);
    std::ranges::generate(noise, [&] { return std::normal_distribution<float>()(random); });
    return noise;
  }();
  std::minstd_rand random(seed + 1);
  const auto scale = static_cast<float>(deviation);
  for (size_t start = 0; start < pixels.samples.size(); start += kRun) {
    const float* noise = &kNoise[random() % (kNoise.size() - kRun)];
    uint8_t* samples = &pixels.samples[start];
    const size_t count = std::min(kRun, pixels.samples.size() - start);
    for (size_t i = 0; i < count; ++i) {
      samples[i] = level(static_cast<float>(samples[i]) + scale * noise[i]);
    }
  }
  return pixels;
}

Pixels mixed(Pixels from, const Pixels& to, double share) {
  const auto weight = static_cast<int>(share * 256);
  std::ranges::transform(from.samples, to.samples, from.samples.begin(), [weight](int a, int b) {
    return (a * (256 - weight) + b * weight + 128) >> 8;
  });
  return from;
}

Pixels blurred(Pixels pixels, double deviation) {
  std::vector<float> luma(pixels.samples.size() / 3);
  for (size_t i = 0; i < luma.size(); ++i) {
    luma[i] = pixels.samples[3 * i];
  }
  for (const int rows : {pixels.size.height, pixels.size.width}) {
    luma = blur_and_transpose(luma, rows, static_cast<float>(deviation * pixels.size.width));
  }
  for (size_t i = 0; i < luma.size(); ++i) {
    pixels.samples[3 * i] = level(luma[i]);
  }
  return pixels;
}

Pixels moved(const Pixels& pixels, const Move& move) {
  const Size size = pixels.size;
  const double angle = move.degrees * std::numbers::pi / 180;
  const double cosine = std::cos(angle) / move.zoom;
  const double sine = std::sin(angle) / move.zoom;
  Pixels result = pixels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double across = x - size.width / 2.0;
      const double down = y - size.height / 2.0;
      const float from_x = mirrored(
          static_cast<float>(size.width * (0.5 + move.right) + cosine * across + sine * down),
          size.width);
      const float from_y = mirrored(static_cast<float>(size.height / 2.0 + size.width * move.down +
                                                       cosine * down - sine * across),
                                    size.height);
      const int left = static_cast<int>(from_x);
      const int top = static_cast<int>(from_y);
      const auto along = [&](const uint8_t* pixel) {
        return static_cast<float>(pixel[0]) +
               (from_x - static_cast<float>(left)) * static_cast<float>(pixel[3] - pixel[0]);
      };
      const float upper = along(pixels.at(left, top));
      const float lower = along(pixels.at(left, top + 1));
      std::copy_n(pixels.at(left, top), 3, result.at(x, y));
      *result.at(x, y) = level(upper + (from_y - static_cast<float>(top)) * (lower - upper));
    }
  }
  return result;
}

Pixels covered(Pixels pixels, const Pixels& cover, double share) {
  for (int y = 0; y < pixels.size.height; ++y) {
    std::copy_n(cover.at(0, y), 3 * std::lround(share * pixels.size.width), pixels.at(0, y));
  }
  return pixels;
}

Pixels infrared(Pixels pixels) {
  pixels = blurred(graded(std::move(pixels), {.gamma = 1.4}), 0.0015);
  for (int y = 0; y < pixels.size.height; ++y) {
    for (int x = 0; x < pixels.size.width; ++x) {
      uint8_t* pixel = pixels.at(x, y);
      const float across = static_cast<float>(x) / static_cast<float>(pixels.size.width) - 0.5F;
      const float down = static_cast<float>(y) / static_cast<float>(pixels.size.height) - 0.7F;
      const float lamp = 1.1F / (1 + 6 * across * across + 4 * down * down);
      const int green = 256 - pixel[1] - pixel[2];
      pixel[0] = level(lamp * static_cast<float>(pixel[0] + green));
      pixel[1] = pixel[2] = 128;
    }
  }
  return pixels;
}

Pixels captioned(Pixels pixels) {
  const Size size = pixels.size;
  std::minstd_rand random(1);
  for (int y = size.height / 40; y < size.height / 12; ++y) {
    for (int x = size.width / 40; x < size.width / 3; ++x) {
      if (random() % 3 == 0) {
        *pixels.at(x, y) = *pixels.at(size.width - x, size.height - y) = 255;
      }
    }
  }
  return pixels;
}

}  // namespace ldoscene::test
