// SPDX-License-Identifier: LGPL-2.1-or-later
// Judges one look against the learnt view. docs/steadiness.md gives the reasons.
#pragma once

#include "track/learnt_view.h"

namespace ldoscene {

// In the order of the view model's labels.
enum class ViewState { kNormal, kCovered, kBlurred, kMoved };

struct ViewCheck {
  ViewState state = ViewState::kNormal;
  bool is_steady = false;  // it lines up as only a fixed camera's view does
};

// `was_moved` tells that the camera is already known to point elsewhere.
ViewCheck check_view(const Look& now, const LearntView& view, bool was_moved);

}  // namespace ldoscene
