// SPDX-License-Identifier: LGPL-2.1-or-later
// From the scores of single frames to a steady label. docs/steadiness.md gives the reasons.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ldoscene/analyser.h"

namespace ldoscene {

class Tracker {
 public:
  explicit Tracker(size_t label_count);

  // How long a clear change must last before the label follows it; zero follows every frame.
  void set_smoothing(Time smoothing);

  // `scores` holds one probability a label, or is empty for a picture with nothing to go by.
  void update(std::span<const float> scores, Time time);
  // Makes the first decision now, if it is still awaited and there has been a frame.
  void decide();
  void restart();

  int label() const { return label_ == blank() ? kUnknown : label_; }
  // Smoothed; they sum to 1.
  void scores(std::span<float> scores) const;

 private:
  // One for each label, and a last one for "nothing to go by".
  struct Candidate {
    float score = 0;
    float log_score = 0;
    float rate = 0;
    float evidence = 0;
  };

  int blank() const { return static_cast<int>(candidates_.size()) - 1; }
  int best() const;

  std::vector<Candidate> candidates_;
  float smoothing_ = 0;  // seconds
  int label_ = kUnknown;
  std::optional<Time> latest_;
  float age_ = 0;
};

}  // namespace ldoscene
