// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/calibration.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ldoscene {
namespace {

constexpr double kLeastScale = 1.0 / 64;
constexpr double kGreatestScale = 16;
constexpr int kBisections = 12;

struct Counts {
  std::vector<double> samples;  // of each label
  std::vector<double> originals;
};

Counts count_labels(std::span<const Sample> samples, size_t labels) {
  Counts counts{std::vector<double>(labels), std::vector<double>(labels)};
  for (const Sample& sample : samples) {
    counts.samples[sample.label] += 1;
    counts.originals[sample.label] += sample.is_copy ? 0 : 1;
  }
  return counts;
}

struct Loss {
  double value = 0;
  double slope = 0;  // over the scale
};

Loss loss_at(float scale, std::span<const Sample> samples, std::span<const float> logits,
             const Counts& counts) {
  const size_t labels = counts.samples.size();
  const auto others = static_cast<double>(labels - 1);
  Loss loss;
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto own = logits.subspan(i * labels, labels);
    const float top = *std::max_element(own.begin(), own.end());
    double sum = 0;
    double expected = 0;
    double total = 0;
    for (const float logit : own) {
      const float odds = std::exp(scale * (logit - top));
      sum += odds;
      expected += odds * logit;
      total += logit;
    }
    // Platt's targets: a few samples without an error do not justify certainty.
    const int label = samples[i].label;
    const double doubt = 1 / (counts.originals[label] + 2);
    const double target = (1 - doubt) * own[label] + doubt * (total - own[label]) / others;
    const double weight = 1 / (counts.samples[label] * static_cast<double>(labels));
    loss.value += weight * (std::log(sum) + scale * (top - target));
    loss.slope += weight * (expected / sum - target);
  }
  return loss;
}

}  // namespace

Calibration calibrate(std::span<const Sample> samples, std::span<const float> scores) {
  const Counts counts = count_labels(samples, scores.size() / samples.size());
  std::vector<float> logits(scores.size());
  std::transform(scores.begin(), scores.end(), logits.begin(), [](float score) {
    return std::log(std::max(score, std::numeric_limits<float>::min()));
  });
  // The loss is convex in the scale.
  double low = kLeastScale;
  double high = kGreatestScale;
  Calibration best;
  for (int step = 0; step < kBisections; ++step) {
    best.scale = std::sqrt(low * high);
    const Loss loss = loss_at(static_cast<float>(best.scale), samples, logits, counts);
    best.loss = loss.value;
    (loss.slope < 0 ? low : high) = best.scale;
  }
  return best;
}

std::vector<double> label_rates(std::span<const Sample> samples, std::span<const float> scores) {
  const size_t labels = scores.size() / samples.size();
  const Counts counts = count_labels(samples, labels);
  std::vector<double> rates(labels);
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto own = scores.subspan(i * labels, labels);
    const int label = samples[i].label;
    if (!samples[i].is_copy && std::max_element(own.begin(), own.end()) - own.begin() == label) {
      ++rates[label];
    }
  }
  for (size_t label = 0; label < labels; ++label) {
    rates[label] /= counts.originals[label];
  }
  return rates;
}

}  // namespace ldoscene
