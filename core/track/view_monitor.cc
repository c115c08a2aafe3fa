// SPDX-License-Identifier: LGPL-2.1-or-later
#include "track/view_monitor.h"

#include <algorithm>
#include <cmath>

namespace ldoscene {
namespace {

using Seconds = std::chrono::duration<float>;

constexpr Time kLookInterval = std::chrono::milliseconds(740);
constexpr float kLeastAlarmSeconds = 3;  // longer than someone takes to walk past the lens

// A label gives way when its share of the looks falls below this, which takes three at least.
constexpr float kLosingShare = 0.25F;
constexpr float kLargestVote = 0.45F;
constexpr int kLooksForFirstAlarm = 3;  // cameras often start with a black frame

// How long the learnt view remembers.
constexpr float kRecentSeconds = 30;
constexpr float kSteadinessSeconds = 60;
constexpr float kLastingSeconds = 12 * 3600;
constexpr float kLongestLook = 10;  // one frame after a long gap stands for no more seconds

}  // namespace

void ViewMonitor::configure(const Settings& settings) {
  alarm_seconds_ = std::max(kLeastAlarmSeconds, Seconds(settings.smoothing).count());
  accept_after_ = settings.view_accept_after;
}

void ViewMonitor::update(const Picture& picture, Time time) {
  if (looked_at_ && time >= *looked_at_ && time - *looked_at_ < kLookInterval) {
    return;
  }
  const float seconds = Seconds(std::max(time - looked_at_.value_or(time), kLookInterval)).count();
  take_look(picture, transform_, look_);
  const ViewCheck check = check_view(look_, view_, label_ == ViewState::kMoved);
  latest_state_ = check.state;
  vote(seconds);
  looked_at_ = time;

  if (latest_state_ == ViewState::kNormal && label_ == ViewState::kNormal) {
    learn(check.is_steady, std::min(seconds, kLongestLook));
  }
  if (label_ != ViewState::kMoved) {
    moved_since_.reset();
  } else if (!moved_since_) {
    moved_since_ = time;
  } else if (accept_after_.count() > 0 && time - *moved_since_ >= accept_after_ &&
             latest_state_ == ViewState::kMoved) {
    accept();
  }
}

int ViewMonitor::judge(const Picture& picture) {
  take_look(picture, transform_, look_);
  return static_cast<int>(check_view(look_, view_, false).state);
}

void ViewMonitor::vote(float seconds) {
  const bool starts = !label_ && (!looked_at_ || latest_state_ == ViewState::kNormal);
  const float weight =
      starts ? 1 : std::min(kLargestVote, 1 - std::pow(kLosingShare, seconds / alarm_seconds_));
  for (float& share : shares_) {
    share *= 1 - weight;
  }
  shares_[frame_label()] += weight;

  if (label_ ? shares_[label()] < kLosingShare
             : latest_state_ == ViewState::kNormal ||
                   ++looks_before_decision_ == kLooksForFirstAlarm) {
    label_ = static_cast<ViewState>(std::ranges::max_element(shares_) - shares_.begin());
  }
}

// Each memory is a plain mean until it is as old as it is long.
void ViewMonitor::learn(bool is_steady, float seconds) {
  const bool is_first = view_.age == 0;
  view_.age = std::min(view_.age + seconds, kLastingSeconds);
  const auto share = [&](float memory) { return seconds / std::min(view_.age, memory); };
  blend(look_, share(kRecentSeconds), view_.recent);
  blend(look_.orientations, share(kLastingSeconds), view_.lasting);
  view_.steadiness =
      std::lerp(view_.steadiness, is_steady || is_first ? 1.0F : 0.0F, share(kSteadinessSeconds));
}

void ViewMonitor::decide() {
  if (!label_ && looked_at_) {
    label_ = latest_state_;
  }
}

void ViewMonitor::restart() {
  looked_at_.reset();
  latest_state_ = ViewState::kNormal;
  looks_before_decision_ = 0;
  label_.reset();
  moved_since_.reset();
}

void ViewMonitor::accept() {
  if (label_ == ViewState::kCovered || latest_state_ == ViewState::kCovered) {
    return;
  }
  view_ = {};
  if (looked_at_) {
    learn(true, LearntView::kLearningSeconds);
    label_ = latest_state_ = ViewState::kNormal;
    shares_ = {1};
  }
}

}  // namespace ldoscene
