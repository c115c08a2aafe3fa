// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/tracker.h"

#include <algorithm>
#include <cmath>

namespace ldoscene {

Tracker::Tracker(size_t label_count) : candidates_(label_count + 1) {}

void Tracker::set_smoothing(Time smoothing) {
  smoothing_ = std::chrono::duration<float>(smoothing).count();
}

int Tracker::best() const {
  const auto by_score = [](const Candidate& a, const Candidate& b) { return a.score < b.score; };
  return static_cast<int>(std::max_element(candidates_.begin(), candidates_.end(), by_score) -
                          candidates_.begin());
}

void Tracker::update(std::span<const float> scores, Time time) {
  const float elapsed = std::chrono::duration<float>(time - latest_.value_or(time)).count();
  const float step = smoothing_ > 0 ? std::clamp(elapsed / smoothing_, 0.0F, 0.9F) : 1;
  const float weight = latest_ && smoothing_ > 0 ? 1 - std::exp(-2 * step) : 1;
  latest_ = time;
  age_ += step;
  for (int i = 0; i <= blank(); ++i) {
    const float score = i == blank() ? scores.empty() : scores.empty() ? 0 : scores[i];
    candidates_[i].score += weight * (score - candidates_[i].score);
    candidates_[i].log_score = std::log(std::max(score, 1e-4F));
  }
  if (label_ == kUnknown || smoothing_ == 0) {
    if (age_ >= 0.35F) {
      label_ = best();
    }
    return;
  }
  bool switches = false;
  for (Candidate& candidate : candidates_) {
    const float lead = candidate.log_score - candidates_[label_].log_score;
    const float rate = std::clamp(lead - 1, -1.0F, 1.0F);
    candidate.evidence = std::max(0.0F, candidate.evidence + step * std::min(rate, candidate.rate));
    candidate.rate = rate;
    switches |= candidate.evidence >= 1;
  }
  if (switches) {
    label_ = best();
    for (Candidate& candidate : candidates_) {
      candidate.evidence = candidate.rate = 0;
    }
  }
}

void Tracker::decide() {
  if (label_ == kUnknown && latest_) {
    label_ = best();
  }
}

void Tracker::restart() {
  std::fill(candidates_.begin(), candidates_.end(), Candidate{});
  label_ = kUnknown;
  latest_.reset();
  age_ = 0;
}

void Tracker::scores(std::span<float> scores) const {
  const float even_share = candidates_.back().score / static_cast<float>(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] = candidates_[i].score + even_share;
  }
}

}  // namespace ldoscene
