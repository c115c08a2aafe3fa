// SPDX-License-Identifier: LGPL-2.1-or-later
// Things that happen to a fixed camera, and what the view model should say of each.
#pragma once

#include <functional>
#include <string>

#include "support/synthetic.h"

namespace ldoscene::test {

inline constexpr Size kViewSize{384, 216};
inline constexpr int kViewRate = 5;  // frames a second

struct ViewTrial {
  std::string name;
  std::string label;
  std::function<Pixels(const Pixels&, double second)> effect;
  double seconds = 5;
};

const std::vector<ViewTrial>& view_trials();

struct ViewOutcome {
  std::string labels;  // those announced, with spaces between
  double delay = 0;    // seconds to the first of them
  bool is_right = false;
};

// The view is learnt for 10 s. Then comes the effect, and 5 s without it, in which an alarm must
// end. The frames play to and fro, under a caption and a little noise. One outcome a trial.
std::vector<ViewOutcome> run_view_trials(const std::vector<Pixels>& frames);

// Whether the view stays normal when one still, once learnt, turns into another over `seconds`.
bool stays_normal(const Pixels& from, const Pixels& to, double seconds);

}  // namespace ldoscene::test
