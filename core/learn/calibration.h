// SPDX-License-Identifier: LGPL-2.1-or-later
// What the scores of held-out samples say about a model.
#pragma once

#include <span>
#include <vector>

#include "learn/fit.h"

namespace ldoscene {

struct Calibration {
  double scale = 1;  // of the logits, which makes the probabilities mean what they say
  double loss = 0;   // the log loss at that scale, with the labels counting equally
};

// `scores` holds one probability a label for each sample in turn.
Calibration calibrate(std::span<const Sample> samples, std::span<const float> scores);

// The share of each label's original samples that the scores get right.
std::vector<double> label_rates(std::span<const Sample> samples, std::span<const float> scores);

}  // namespace ldoscene
