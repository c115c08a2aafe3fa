// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ldoscene {
namespace {

using Seconds = std::chrono::duration<float>;

// Times, as multiples of the smoothing.
constexpr float kFirstWait = 0.35F;
constexpr float kLongestStep = 0.9F;  // so a cut takes three frames, however far apart they are
constexpr float kScoreMemory = 0.5F;
constexpr float kUsualMemory = 10;
constexpr float kEcho = 1.6F;   // a cut this soon after a change began as that was reported
constexpr float kSettling = 4;  // for a profile to act on the picture

// Leads of one label over another, as log odds.
constexpr float kLeastLead = 0.2F;    // 55 to 45
constexpr float kFirstHurdle = 1;     // 73 to 27, against a decision made from a glimpse
constexpr float kClearLead = 3;       // 95 to 5
constexpr float kBeyondFeedback = 6;  // more than a night gamma of 1.5 adds
constexpr float kBeyondEcho = 12;     // a full swing more than any frame can give
constexpr float kLargestPull = 2;     // of one frame on the slow mean
constexpr float kHurdleDecay = kClearLead / 3600;  // a second

// The jump that makes a cut. Traffic and people move a sure model's odds by less than the larger.
// A model trained on few pictures is never that sure, so it starts small and grows with the leads.
constexpr float kLeastJump = 2.5F;
constexpr float kLargestJump = 3.5F;
constexpr float kJumpForLead = 1.6F;

constexpr float kLeastScore = 1e-4F;

float bounded_log(float score) { return std::log(std::max(score, kLeastScore)); }

}  // namespace

Tracker::Tracker(size_t label_count) : candidates_(label_count + 1) {}

void Tracker::set_smoothing(Time smoothing) { smoothing_ = Seconds(smoothing).count(); }

void Tracker::update(std::span<const float> scores, Time time) {
  const std::optional<Time> before = std::exchange(updated_at_, time);
  if (smoothing_ <= 0) {
    take(scores, 1);
    label_ = kUnknown;
    decide();
    return;
  }
  if (!before) {
    take(scores, 1);
    return;
  }
  const float seconds = std::max(Seconds(time - *before).count(), 0.0F);
  const float step = std::min(seconds / smoothing_, kLongestStep);
  const float weight = 1 - std::exp(-step / kScoreMemory);
  held_for_ += step;
  if (label_ == kUnknown) {
    // The very first frame counts for no more than the others.
    take(scores, step > 0 ? std::max(weight, step / (held_for_ + step)) : 0);
    if (held_for_ >= kFirstWait) {
      decide();
    }
    return;
  }
  take(scores, weight);
  follow_cut(step);
  follow_drift(step, seconds);
}

void Tracker::take(std::span<const float> scores, float weight) {
  const auto take_one = [weight](Candidate& candidate, float score) {
    candidate.score = std::lerp(candidate.score, score, weight);
    // Denormal numbers, which a long run of zeros would reach, are slow.
    candidate.score = candidate.score < 1e-20F ? 0 : candidate.score;
    candidate.latest = bounded_log(score);
  };
  for (int i = 0; i < blank(); ++i) {
    take_one(candidates_[i], scores.empty() ? 0 : scores[i]);
  }
  take_one(candidates_.back(), scores.empty() ? 1 : 0);
}

// After a narrow change, what the scores do at once is taken for the work of a profile that the
// change set off. The slow mean moves to their new level, and a return must start from there.
bool Tracker::is_settling() const { return was_narrow_ && held_for_ < kSettling; }

// A cumulative sum of the time in the lead. The time between two frames counts only if both lead,
// so a burst never seems longer than it was, whatever frames are dropped around it.
void Tracker::follow_cut(float step) {
  const Candidate& held = candidates_[label_];
  const float least = is_settling() ? hurdle_ : kLeastLead;
  bool is_cut = false;
  for (Candidate& rival : candidates_) {
    if (!rival.leads) {  // the slow mean must not chase a cut that is under way
      rival.needed =
          std::clamp(rival.usual - held.usual + jump_, least, std::max(kClearLead, hurdle_));
    }
    const bool led = std::exchange(rival.leads, rival.latest - held.latest >= rival.needed);
    rival.lead_time = std::max(0.0F, rival.lead_time + (led && rival.leads ? step : -step));
    is_cut |= rival.lead_time >= 0.999F;
  }
  if (!is_cut) {
    return;
  }
  for (Candidate& candidate : candidates_) {
    candidate.usual = candidate.latest;
  }
  const int rival = best(&Candidate::score, label_);
  const bool is_weak = candidates_[rival].latest - held.latest < kBeyondFeedback;
  const bool undoes_narrow_change = hurdle_ > kClearLead;
  const bool is_echo = undoes_narrow_change || (held_for_ < kEcho && (is_weak || echoes_ > 0));
  echoes_ = is_echo ? echoes_ + 1 : 0;
  switch_to(rival, echoes_ >= 2 ? kBeyondEcho : kClearLead);
}

// The slow mean must swing by kClearLead from the best that it has been for the held label.
void Tracker::follow_drift(float step, float seconds) {
  const float share = is_settling() ? step : step / kUsualMemory;
  for (Candidate& candidate : candidates_) {
    candidate.usual +=
        share * std::clamp(candidate.latest - candidate.usual, -kLargestPull, kLargestPull);
  }
  if (is_settling()) {
    return;
  }
  const int rival = best(&Candidate::usual, label_);
  const float lead = candidates_[rival].usual - candidates_[label_].usual;
  jump_ = std::clamp(-lead * kJumpForLead, jump_, kLargestJump);
  hurdle_ = std::max(kLeastLead, std::min(hurdle_ - seconds * kHurdleDecay, kClearLead + lead));
  if (lead >= hurdle_ && best(&Candidate::score) == rival) {
    switch_to(rival, kBeyondFeedback);
  }
}

void Tracker::switch_to(int label, float hurdle) {
  label_ = label;
  held_for_ = 0;
  hurdle_ = hurdle;
  was_narrow_ = hurdle > kClearLead;
  jump_ = was_narrow_ ? kLargestJump : jump_;
  for (Candidate& candidate : candidates_) {
    candidate.leads = false;
    candidate.lead_time = 0;
  }
}

int Tracker::best(float Candidate::*measure, int except) const {
  int best = except == 0 ? 1 : 0;
  for (int i = 0; i <= blank(); ++i) {
    best = i != except && candidates_[i].*measure > candidates_[best].*measure ? i : best;
  }
  return best;
}

void Tracker::decide() {
  if (label_ == kUnknown && updated_at_) {
    for (Candidate& candidate : candidates_) {
      candidate.usual = bounded_log(candidate.score);
    }
    switch_to(best(&Candidate::score), kFirstHurdle);
    echoes_ = 0;
    jump_ = kLeastJump;
  }
}

void Tracker::restart() {
  updated_at_.reset();
  held_for_ = 0;
  label_ = kUnknown;
}

void Tracker::scores(std::span<float> scores) const {
  const float even_share = candidates_.back().score / static_cast<float>(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] = candidates_[i].score + even_share;
  }
}

}  // namespace ldoscene
