// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/look.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ldoscene {
namespace {

// The coefficients whose frequencies add up to these, u + v. The first order is left out: uneven
// light puts nearly all its energy there.
struct Band {
  int lowest;
  int highest;

  constexpr int size() const { return (highest - lowest + 1) * (lowest + highest + 2) / 2; }
};
constexpr Band kMiddle{2, 3};
constexpr Band kHigh{4, 7};

constexpr float kFaintestEdge = 100;  // the energy of a block that deviates by about a grey level
constexpr float kRoundingEnergy = 8;  // keeps logarithms of flat blocks alike

using Row = std::array<float, Look::kColumns>;

Row band_energy(const BlockRow& blocks, Band band) {
  Row energy{};
  for (int order = band.lowest; order <= band.highest; ++order) {
    for (int v = 0; v <= order; ++v) {
      const float* coefficient = blocks.coefficients[v * kBlockSize + order - v];
      for (int x = 0; x < Look::kColumns; ++x) {
        energy[x] += coefficient[x] * coefficient[x];
      }
    }
  }
  return energy;
}

// By the structure tensor of the middle band. The low cosines are nearly orthogonal polynomials,
// so a derivative moves a coefficient down one frequency, scaled by about that frequency's root.
void orient_row(const BlockRow& blocks, float* field) {
  Row xx{};
  Row yy{};
  Row xy{};
  for (int order = kMiddle.lowest - 1; order < kMiddle.highest; ++order) {
    for (int v = 0; v <= order; ++v) {
      const int u = order - v;
      const float* across = blocks.coefficients[v * kBlockSize + u + 1];
      const float* down = blocks.coefficients[(v + 1) * kBlockSize + u];
      const float across_scale = std::sqrt(static_cast<float>(u + 1));
      const float down_scale = std::sqrt(static_cast<float>(v + 1));
      for (int x = 0; x < Look::kColumns; ++x) {
        const float dx = across_scale * across[x];
        const float dy = down_scale * down[x];
        xx[x] += dx * dx;
        yy[x] += dy * dy;
        xy[x] += dx * dy;
      }
    }
  }
  for (int x = 0; x < Look::kColumns; ++x) {
    const float scale = 1 / (xx[x] + yy[x] + kFaintestEdge);
    field[x * 2] = (xx[x] - yy[x]) * scale;
    field[x * 2 + 1] = 2 * xy[x] * scale;
  }
}

float* field_row(Look::Field& field, int row) {
  return &field[Look::kFieldMargin + row * Look::kFieldStride];
}

// Level and upright edges prevail in any view, and must not count as a likeness.
void subtract_mean(Look::Field& field) {
  std::array<float, 2> sum{};
  for (size_t i = 0; i < field.size(); i += 2) {
    sum[0] += field[i];
    sum[1] += field[i + 1];
  }
  for (int y = 0; y < Look::kRows; ++y) {
    float* row = field_row(field, y);
    for (int x = 0; x < 2 * Look::kColumns; x += 2) {
      row[x] -= sum[0] / Look::kBlocks;
      row[x + 1] -= sum[1] / Look::kBlocks;
    }
  }
}

// The high band's energy in the flatter blocks: their lower quartile, from a sample.
float noise_energy(const Look::Blocks& energies) {
  constexpr size_t kStep = 5;
  std::array<float, Look::kBlocks / kStep> sample{};
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = energies[i * kStep];
  }
  auto* quartile = sample.begin() + sample.size() / 4;
  std::nth_element(sample.begin(), quartile, sample.end());
  return *quartile;
}

float mean_colour(const Picture& picture) {
  Row sums{};
  for (int y = Look::kCaptionRows; y < Look::kCaptionRows + Look::kRows; ++y) {
    for (int x = 0; x < Look::kColumns; ++x) {
      sums[x] += std::abs(picture.cb.row(y)[x]) + std::abs(picture.cr.row(y)[x]);
    }
  }
  return std::reduce(sums.begin(), sums.end()) / Look::kBlocks;
}

template <size_t N>
void blend_all(const std::array<float, N>& now, float share, std::array<float, N>& usual) {
  for (size_t i = 0; i < N; ++i) {
    usual[i] += share * (now[i] - usual[i]);
  }
}

}  // namespace

void take_look(const Picture& picture, BlockTransform& transform, Look& look) {
  for (int y = 0; y < Look::kRows; ++y) {
    const BlockRow blocks = transform.row(picture.luma, Look::kCaptionRows + y);
    const int first = y * Look::kColumns;
    orient_row(blocks, field_row(look.orientations, y));
    std::transform(blocks.coefficients[0], blocks.coefficients[0] + Look::kColumns,
                   &look.brightness[first], [](float dc) { return dc / kBlockSize; });
    std::ranges::copy(band_energy(blocks, kMiddle), &look.structure[first]);
    std::ranges::copy(band_energy(blocks, kHigh), &look.detail[first]);
  }
  subtract_mean(look.orientations);

  const float noise = noise_energy(look.detail);
  for (int i = 0; i < Look::kBlocks; ++i) {
    look.structure[i] = std::log2(look.structure[i] + kRoundingEnergy);
    look.detail[i] = std::log2(std::max(look.detail[i] - noise, 0.0F) + kRoundingEnergy);
  }
  const float middle_noise = noise * kMiddle.size() / kHigh.size();
  look.least_structure = std::log2(std::max(kFaintestEdge, 4 * middle_noise) + kRoundingEnergy);
  look.mean_brightness =
      std::reduce(look.brightness.begin(), look.brightness.end()) / Look::kBlocks;
  look.colour = mean_colour(picture);
}

void blend(const Look::Field& now, float share, Look::Field& usual) {
  blend_all(now, share, usual);
}

void blend(const Look& now, float share, Look& usual) {
  blend_all(now.orientations, share, usual.orientations);
  blend_all(now.brightness, share, usual.brightness);
  blend_all(now.structure, share, usual.structure);
  blend_all(now.detail, share, usual.detail);
  usual.mean_brightness = std::lerp(usual.mean_brightness, now.mean_brightness, share);
  usual.colour = std::lerp(usual.colour, now.colour, share);
  usual.least_structure = std::lerp(usual.least_structure, now.least_structure, share);
}

}  // namespace ldoscene
