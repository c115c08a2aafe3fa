// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/view_check.h"

#include <algorithm>
#include <cmath>

#include "model/dot.h"

namespace ldoscene {
namespace {

constexpr float kFixedSteadiness = 0.6F;  // below this the camera itself is on the move

// Alignments, as alignment() gives them.
constexpr float kSteady = 0.2F;        // a road ahead of a car gives up to 0.15
constexpr float kStillSteady = 0.12F;  // for a camera known to be fixed, as in a noisy night
constexpr float kAligned = 0.07F;
constexpr float kAlignedShare = 0.18F;  // of the view's alignment with itself, if that is more
constexpr float kAlignedInNewLight = 0.02F;

// Shares of the blocks.
constexpr float kBareShare = 0.04F;  // a dark country road still has 10% with structure
constexpr float kHiddenShare = 0.5F;
constexpr float kWhollyHiddenShare = 0.7F;

// Correlations of the layout.
constexpr float kSimilarLayout = 0.4F;
constexpr float kSameLayout = 0.65F;

constexpr float kFaintestGain = 0.07F;
constexpr float kBurntOut = 230;  // grey levels

// Losses of energy, as powers of two. Blur is noticed from about a pixel of the picture.
constexpr float kHiddenLoss = 3;
constexpr float kDetailLossForGain = 2;
constexpr float kDetailLossForStructure = 1.4F;
constexpr float kDetailLossInNewLight = 1.1F;  // more: infrared focuses less well

bool is_bare(const Look& look) {
  const auto structured = std::ranges::count_if(
      look.structure, [&look](float structure) { return structure > look.least_structure; });
  return static_cast<float>(structured) < kBareShare * Look::kBlocks;
}

// How much better two fields correlate as they are than when shifted a little. New light or a
// crowd weakens that peak, but only moving the camera takes it away.
float alignment(const Look::Field& now, const Look::Field& usual) {
  const auto shifted = [](const Look::Field& field, int offset) {
    return std::span(field).subspan(Look::kFieldMargin + offset, Look::kFieldLength);
  };
  float elsewhere = 0;
  for (int y = -Look::kReach; y <= Look::kReach; ++y) {
    for (int x = -Look::kReach; x <= Look::kReach; ++x) {
      if (x != 0 || y != 0) {
        const int offset = y * Look::kFieldStride + 2 * x;
        elsewhere = std::max(elsewhere, dot(shifted(usual, 0), shifted(now, offset)));
      }
    }
  }
  return (dot(usual, now) - elsewhere) / std::sqrt(dot(usual, usual) * dot(now, now) + 1e-6F);
}

// The steps of brightness between neighbouring blocks, which outlast any blur.
struct Layout {
  float correlation;
  float gain;  // of the contrast
};

Layout compare_layout(const Look& now, const Look& usual) {
  constexpr int kCount = Look::kBlocks - Look::kColumns;
  const auto steps_of = [](const Look::Blocks& brightness) {
    std::array<float, size_t{2} * kCount> steps{};
    for (int i = 0; i < kCount; ++i) {
      steps[i] = brightness[i + Look::kColumns] - brightness[i];
      steps[kCount + i] = brightness[i + 1] - brightness[i];
    }
    for (int i = Look::kColumns - 1; i < kCount; i += Look::kColumns) {
      steps[kCount + i] = 0;  // the last block of a row has no neighbour
    }
    return steps;
  };
  const auto before = steps_of(usual.brightness);
  const auto after = steps_of(now.brightness);
  const float shared = dot(before, after);
  const float power = dot(before, before) + 1;
  return {shared / std::sqrt(power * (dot(after, after) + 1)), shared / power};
}

// Lamps switched on or off, or the change to infrared and back.
bool is_new_light(const Look& now, const Look& usual) {
  const auto differ = [](float a, float b, float factor) {
    return std::max(a, b) + 1 > factor * (std::min(a, b) + 1);
  };
  return differ(now.mean_brightness, usual.mean_brightness, 1.7F) ||
         differ(now.colour, usual.colour, 3);
}

// The share of the view's structured blocks that have gone flat, other than by overexposure.
// Zero if structure has turned up in many new places: a cover adds none but its own rim.
float hidden_share(const Look& now, const Look& usual) {
  int structured = 0;
  int hidden = 0;
  int appeared = 0;
  for (int i = 0; i < Look::kBlocks; ++i) {
    if (usual.structure[i] > usual.least_structure + 1) {
      const float flat = std::min(now.least_structure + 1, usual.structure[i] - kHiddenLoss);
      ++structured;
      hidden += now.structure[i] < flat && now.brightness[i] < kBurntOut ? 1 : 0;
    } else if (now.structure[i] > std::max(now.least_structure, usual.structure[i] + kHiddenLoss)) {
      ++appeared;
    }
  }
  return 2 * appeared > hidden
             ? 0
             : static_cast<float>(hidden) / static_cast<float>(std::max(structured, 1));
}

// Whether most of the view's strongest edges have lost their detail. Slight blur takes it faster
// than their structure; heavy blur takes both, but leaves the layout.
bool is_blurred(const Look& now, const Look& usual, const Layout& layout, float tolerance) {
  constexpr int kEdges = Look::kBlocks / 5;
  Look::Blocks sorted = usual.structure;
  std::nth_element(sorted.begin(), sorted.end() - kEdges, sorted.end());
  const float weakest = std::max(*(sorted.end() - kEdges), usual.least_structure);
  const float gain = 2 * std::log2(std::max(layout.gain, kFaintestGain));
  int edges = 0;
  int slight = 0;
  int heavy = 0;
  for (int i = 0; i < Look::kBlocks; ++i) {
    if (usual.structure[i] >= weakest) {
      const float loss = usual.detail[i] - now.detail[i] - tolerance;
      ++edges;
      slight += loss - (usual.structure[i] - now.structure[i]) > kDetailLossForStructure ? 1 : 0;
      heavy += loss + gain > kDetailLossForGain ? 1 : 0;
    }
  }
  return 5 * slight > 3 * edges || (layout.correlation > kSimilarLayout && 4 * heavy > 3 * edges);
}

}  // namespace

ViewCheck check_view(const Look& now, const LearntView& view, bool was_moved) {
  const Look& usual = view.recent;
  const bool bare = is_bare(now);
  const float recent_alignment = alignment(now.orientations, usual.orientations);
  const bool fixed = view.is_learnt() && view.steadiness >= kFixedSteadiness;
  const bool is_steady = recent_alignment >= (fixed ? kStillSteady : kSteady);
  const auto verdict = [&](ViewState state) { return ViewCheck{state, is_steady}; };
  if (!view.is_learnt()) {
    return verdict(bare ? ViewState::kCovered : ViewState::kNormal);
  }

  const bool new_light = is_new_light(now, usual);
  const float needed =
      new_light
          ? kAlignedInNewLight
          : std::max(kAligned, kAlignedShare * alignment(usual.orientations, usual.orientations));
  const auto lines_up = [&](float least) {
    return recent_alignment >= least || alignment(now.orientations, view.lasting) >= least;
  };
  const Layout layout = compare_layout(now, usual);

  if (bare) {
    if (layout.gain < kFaintestGain || layout.correlation < kSimilarLayout) {
      return verdict(ViewState::kCovered);
    }
    if (!lines_up(kAligned)) {
      return verdict(ViewState::kBlurred);
    }
  } else if (fixed && layout.correlation < kSameLayout) {
    // A cover leaves the rest of the view as it was.
    const float hidden = hidden_share(now, usual);
    if ((hidden > kHiddenShare && is_steady) || (hidden > kWhollyHiddenShare && !was_moved)) {
      return verdict(ViewState::kCovered);
    }
  }
  if (is_blurred(now, usual, layout, new_light ? kDetailLossInNewLight : 0)) {
    return verdict(ViewState::kBlurred);
  }
  return verdict(fixed && !lines_up(needed) ? ViewState::kMoved : ViewState::kNormal);
}

}  // namespace ldoscene
