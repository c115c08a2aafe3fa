// SPDX-License-Identifier: LGPL-2.1-or-later
// Seeded streams with known truth, spliced from scored footage, and how a smoother fares on them.
#pragma once

#include "steadiness/smoothers.h"

namespace ldoscene::test {

// A stretch in which the truth changes once at the most.
struct Part {
  int truth = kUnknown;  // at its end
  bool is_fade = false;
  std::vector<std::pair<double, Scores>> frames;  // with their seconds
};

struct Sequence {
  size_t model = 0;
  std::vector<Part> parts;
};

// One sequence for each model, of about `seconds`. Parts last 5 to 40 s, at 5 to 60 frames a
// second, with dropped frames, flashes and bursts of other clips. Those of `light` include fades.
std::vector<Sequence> make_sequences(const std::vector<ScoredClip>& clips,
                                     const std::vector<ScoredFade>& fades, double seconds,
                                     uint32_t seed);

struct Figures {
  double setting = 0;
  double delay = 0;           // the median, in seconds from a cut to its label
  double false_switches = 0;  // an hour: all but those that first bring a part's true label
  double time_wrong = 0;      // as a share, outside fades
};

// One for each of the method's settings.
std::vector<Figures> measure(const Method& method, const std::vector<Sequence>& sequences);

// Of the settings that are no slower than `delay`, and the first that is: the fewest false
// switches.
Figures best_at_delay(const std::vector<Figures>& curve, double delay);

}  // namespace ldoscene::test
