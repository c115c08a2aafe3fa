// SPDX-License-Identifier: LGPL-2.1-or-later
#include "descriptor/gist/gist.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <string>

#include "base/pool.h"
#include "descriptor/gist/pooling.h"
#include "descriptor/gist/sums.h"
#include "descriptor/gist/texture.h"
#include "descriptor/gist/tone.h"
#include "ldoscene/frame.h"

namespace ldoscene {
namespace {

constexpr int kScales = 3;
constexpr int kCoarsestBlock = kBlockSize << (kScales - 1);
constexpr int kMinSide = 2 * kCoarsestBlock;
constexpr int kMaxSide = 1024;

// The texture traits that are pooled by strip and against each other, and those pooled by cell
// and by level of brightness.
constexpr int kMainTraits = texture::kLogEnergy + 1;
constexpr int kCellTraits = texture::kTraits - texture::kLogEnergy;
constexpr int kLevelTraits = texture::kSlant - texture::kSkew;
constexpr int kToneCellTraits = tone::kFirstLevel;
constexpr int kToneStripTraits = tone::kTraits - kToneCellTraits;

// In the units of texture::kLogEnergy, where 0.1 is a factor of e in energy.
constexpr float kLeastUnevenness = 0.05F;
constexpr float kLeastContrast = 0.2F;  // a deviation of 1.5 levels
constexpr float kGreatestLoss = 0.1F;   // white noise loses 0.28

constexpr int triangle(int side) { return side * (side + 1) / 2; }

constexpr size_t kScaleValues = Pooling::kStrips * kMainTraits + Pooling::kCells * kCellTraits +
                                2 * kMainTraits + triangle(kMainTraits);
constexpr size_t kToneValues = Pooling::kCells * kToneCellTraits +
                               Pooling::kStrips * kToneStripTraits + tone::kLevels * kLevelTraits;

// The lower triangle of the covariance of kCount traits, with their means.
template <int kCount>
struct Spread {
  std::array<float, kCount> means{};
  std::array<std::array<float, kCount>, kCount> covariance{};

  Spread(const Pooling& pooling, const BlockTable& traits) {
    sum_products(pooling.whole(), traits.rows(0, kCount), means.data());
    const float share = 1 / static_cast<float>(traits.blocks());
    for (int i = 0; i < kCount; ++i) {
      sum_products(traits.rows(i, 1), traits.rows(0, i + 1), covariance[i].data());
      for (int j = 0; j <= i; ++j) {
        covariance[i][j] = covariance[i][j] * share - means[i] * means[j];
      }
    }
  }
};

// Writes the Cholesky factor, column by column. It serves a linear classifier as well as the
// matrix logarithm does, at a small part of the cost.
float* write_factor(Spread<kMainTraits>& spread, float* values) {
  constexpr float kRidge = 2e-4F;  // far above rounding errors, so every pivot is positive
  auto& rest = spread.covariance;
  for (int column = 0; column < kMainTraits; ++column) {
    std::array<float, kMainTraits> factor{};
    rest[column][column] += kRidge;
    const float scale = 1 / std::sqrt(rest[column][column]);
    for (int i = column; i < kMainTraits; ++i) {
      *values++ = factor[i] = rest[i][column] * scale;
    }
    for (int i = column + 1; i < kMainTraits; ++i) {
      for (int j = 0; j < kMainTraits; ++j) {  // whole rows vectorise; only the triangle is read
        rest[i][j] -= factor[i] * factor[j];
      }
    }
  }
  return values;
}

Tint fit_tint(const Spread<tone::kFirstLevel>& spread) {
  const float variance = spread.covariance[tone::kBrightness][tone::kBrightness] + 1e-3F;
  const float cb_slope = spread.covariance[tone::kCb][tone::kBrightness] / variance;
  const float cr_slope = spread.covariance[tone::kCr][tone::kBrightness] / variance;
  return {.cb_at_black = spread.means[tone::kCb] - cb_slope * spread.means[tone::kBrightness],
          .cb_slope = cb_slope,
          .cr_at_black = spread.means[tone::kCr] - cr_slope * spread.means[tone::kBrightness],
          .cr_slope = cr_slope};
}

// The picture at full, half or quarter size.
struct Scale {
  // The coarser scales have few blocks, so they can afford a second, staggered grid of them.
  Scale(Size picture, int index)
      : size{picture.width >> index, picture.height >> index},
        pooling({size.width / kBlockSize, size.height / kBlockSize}, index > 0),
        traits(texture::kTraits, pooling.blocks()),
        luma(index > 0 ? Size{size.width + kBlockSize, size.height} : Size{}) {}

  float* describe(const Plane<float>& plane, float* values) {
    const Size tiles = pooling.tiles();
    measure_texture(plane, 0, tiles, traits, 0);
    measure_texture(plane, kBlockSize / 2, pooling.staggered(), traits, tiles.width * tiles.height);
    traits.clear_tails();

    const TableRows main = traits.rows(0, kMainTraits);
    values = sum_products(pooling.strips(), main, values);
    values = sum_products(traits.rows(texture::kLogEnergy, kCellTraits), pooling.cells(), values);
    values = sum_differences(pooling.with_right(), main, 1, values);
    values = sum_differences(pooling.with_lower(), main, tiles.width, values);
    Spread<kMainTraits> spread(pooling, traits);
    log_energy = spread.means[texture::kLogEnergy];
    log_energy_variance = spread.covariance[texture::kLogEnergy][texture::kLogEnergy];
    return write_factor(spread, values);
  }

  Size size;
  Pooling pooling;
  BlockTable traits;
  Plane<float> luma;  // a block wider than the scale, as vectors of the staggered grid reach there
  float log_energy = 0;
  float log_energy_variance = 0;
};

}  // namespace

void validate(const GistSettings& settings) {
  for (const int side : {settings.picture.width, settings.picture.height}) {
    if (side < kMinSide || side > kMaxSide || side % kCoarsestBlock != 0) {
      throw Error("each side of a gist picture must be a multiple of " +
                  std::to_string(kCoarsestBlock) + " from " + std::to_string(kMinSide) + " to " +
                  std::to_string(kMaxSide) + ", not " + std::to_string(side));
    }
  }
}

size_t value_count(const GistSettings& /*settings*/) {
  return kScales * kScaleValues + kToneValues;
}

size_t tone_value_count(const GistSettings& /*settings*/) { return kToneValues; }

namespace {

// Keeps nothing from one picture to the next.
struct Workspace {
  explicit Workspace(Size picture)
      : scales{Scale(picture, 0), Scale(picture, 1), Scale(picture, 2)},
        tones(tone::kTraits, scales[0].pooling.blocks()) {}

  void describe_tone(const Picture& picture, float* values) {
    const Pooling& pooling = scales[0].pooling;
    const Size tiles = pooling.tiles();
    std::copy_n(scales[0].traits[texture::kBrightness], tones.blocks(), tones[tone::kBrightness]);
    const auto to_unit = [](float chroma) { return chroma * (1.0F / 128); };
    for (int y = 0; y < tiles.height; ++y) {
      const int first = y * tiles.width;
      std::transform(picture.cb.row(y), picture.cb.row(y) + tiles.width, tones[tone::kCb] + first,
                     to_unit);
      std::transform(picture.cr.row(y), picture.cr.row(y) + tiles.width, tones[tone::kCr] + first,
                     to_unit);
    }
    measure_tone(fit_tint({pooling, tones}), tones);
    values = sum_products(tones.rows(0, kToneCellTraits), pooling.cells(), values);
    values = sum_products(pooling.strips(), tones.rows(kToneCellTraits, kToneStripTraits), values);

    // The detail at each level of brightness, which tells lamps from sky.
    float* end = sum_products(tones.rows(tone::kFirstLevel, tone::kLevels),
                              scales[0].traits.rows(texture::kSkew, kLevelTraits), values);
    const float share = 1 / static_cast<float>(tones.blocks());
    std::for_each(values, end, [share](float& sum) { sum *= share; });
  }

  // A scene keeps its contrast at a quarter of the size, or has it in some parts only. A flat
  // picture has none, and noise loses its contrast evenly.
  bool has_structure() const {
    const Scale& coarse = scales.back();
    return coarse.log_energy_variance > kLeastUnevenness * kLeastUnevenness ||
           coarse.log_energy > std::max(kLeastContrast, scales[0].log_energy - kGreatestLoss);
  }

  std::array<Scale, kScales> scales;
  BlockTable tones;
};

}  // namespace

struct Gist::State {
  using Workspaces = Pool<std::list<Workspace>>;  // one for each size of picture
  std::shared_ptr<Workspaces> workspaces = Workspaces::shared();
  Size picture;
};

Gist::Gist(const GistSettings& settings) : state_(std::make_unique<State>()) {
  state_->picture = settings.picture;
}
Gist::~Gist() = default;
Gist::Gist(Gist&&) noexcept = default;
Gist& Gist::operator=(Gist&&) noexcept = default;

bool Gist::describe(const Picture& picture, std::span<float> values) {
  const auto all = state_->workspaces->borrow();
  const auto found = std::find_if(all->begin(), all->end(), [this](const Workspace& each) {
    return each.scales[0].size == state_->picture;
  });
  Workspace& workspace = found != all->end() ? *found : all->emplace_back(state_->picture);
  auto& scales = workspace.scales;
  float* next = scales[0].describe(picture.luma, values.data());
  for (int i = 1; i < kScales; ++i) {
    halve(i == 1 ? picture.luma : scales[i - 1].luma, scales[i].size, scales[i].luma);
    next = scales[i].describe(scales[i].luma, next);
  }
  workspace.describe_tone(picture, next);
  return workspace.has_structure();
}

}  // namespace ldoscene
