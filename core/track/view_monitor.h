// SPDX-License-Identifier: LGPL-2.1-or-later
// The `view` model: learns what a camera usually sees, and tells when that is lost.
#pragma once

#include <optional>

#include "ldoscene/analyser.h"
#include "track/view_check.h"

namespace ldoscene {

class ViewMonitor {
 public:
  static constexpr std::array kLabels{"normal", "covered", "blurred", "moved"};
  using Scores = std::array<float, kLabels.size()>;

  void configure(const Settings& settings);

  // Takes every frame, and looks at about four in three seconds. Pictures have the size
  // Look::kPicture.
  void update(const Picture& picture, Time time);
  // One picture by itself: the label that it would be given, with nothing learnt from it.
  int judge(const Picture& picture);
  // Makes the first decision now, if it is still awaited and there has been a frame.
  void decide();
  // Forgets the decision, and keeps the learnt view.
  void restart();
  // Takes the latest look as the usual view, unless the camera is covered.
  void accept();

  int label() const { return label_ ? static_cast<int>(*label_) : kUnknown; }
  int frame_label() const { return static_cast<int>(latest_state_); }
  // The share of recent looks that gave each label.
  const Scores& scores() const { return shares_; }

  const LearntView& view() const { return view_; }
  void set_view(const LearntView& view) { view_ = view; }

 private:
  void vote(float seconds);
  void learn(bool is_steady, float seconds);

  float alarm_seconds_ = 0;
  Time accept_after_{0};

  BlockTransform transform_;
  Look look_;
  LearntView view_;

  std::optional<Time> looked_at_;
  ViewState latest_state_ = ViewState::kNormal;
  Scores shares_{};
  int looks_before_decision_ = 0;
  std::optional<ViewState> label_;
  std::optional<Time> moved_since_;
};

}  // namespace ldoscene
