// SPDX-License-Identifier: LGPL-2.1-or-later
// What the scores of held-out samples say about a model.
#pragma once

#include <span>
#include <vector>

namespace ldoscene {

struct Calibration {
  double scale = 1;  // of the logits, which makes the probabilities mean what they say
  double loss = 0;   // the log loss at that scale, with the labels counting equally
};

// `truths` holds each sample's label, and `scores` one probability a label for each in turn.
Calibration calibrate(std::span<const int> truths, std::span<const float> scores);

// The share of each label's samples that the scores get right.
std::vector<double> label_rates(std::span<const int> truths, std::span<const float> scores);

}  // namespace ldoscene
