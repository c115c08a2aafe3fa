// SPDX-License-Identifier: LGPL-2.1-or-later
// The scores of real frames, computed once, from which sequences of any length cost next to
// nothing.
#pragma once

#include "steadiness/footage.h"

namespace ldoscene::test {

// The models that the clips have labels for.
inline constexpr std::array kModels{"light", "setting", "road"};
inline constexpr size_t kLight = 0;

using Scores = std::vector<float>;  // empty where the model has nothing to go by
using FrameScores = std::array<Scores, kModels.size()>;

int label_index(size_t model, const std::string& label);  // kUnknown for none
FrameScores score_frame(const Frame& frame);

struct ScoredClip {
  std::string name;
  std::array<int, kModels.size()> truth{};
  // The labels that each model gave, with spaces between, and last those of `view`.
  std::array<std::string, kModels.size() + 1> announced{};
  double rate = 0;
  std::vector<FrameScores> frames{};

  const FrameScores& at(double second) const;  // the clip plays to and fro
};

// The first `seconds` of each labelled clip.
std::vector<ScoredClip> score_clips(double seconds);

// A clip that turns to night under growing noise, scored at each of a few stages.
class ScoredFade {
 public:
  // It dissolves into the `night` clip or, with none, loses nearly all its light.
  ScoredFade(const std::string& day, const std::string& night, double seconds);

  // The scores of `light`, at a progress from 0 to 1. `lifted` is with a gamma of 1.3.
  Scores at(double progress, double second, bool lifted = false) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::vector<std::vector<std::array<Scores, 2>>> stages_;  // by stage, frame and lift
};

// Each from the first `seconds` of its clips.
std::vector<ScoredFade> score_fades(double seconds);

}  // namespace ldoscene::test
