// SPDX-License-Identifier: LGPL-2.1-or-later
// The tracker and the baselines that it is measured against, behind one call.
#pragma once

#include "steadiness/scored_footage.h"

namespace ldoscene::test {

// Takes a frame's scores and its second, and returns the label.
using Smoother = std::function<int(const Scores&, double)>;

struct Method {
  std::string name;
  std::vector<double> settings;  // from prompt to slow
  std::function<Smoother(size_t model, double setting)> make;
};

Smoother make_tracker(size_t model, Time smoothing = Settings{}.smoothing);

Method tracker_method();
std::vector<Method> baseline_methods();

}  // namespace ldoscene::test
