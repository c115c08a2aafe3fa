// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/smoothers.h"

#include <algorithm>
#include <deque>

#include "model/catalogue.h"
#include "track/tracker.h"

namespace ldoscene::test {
namespace {

size_t label_count(size_t model) { return find_model(kModels[model])->labels.size(); }

template <typename Numbers>
int best_of(const Numbers& scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

// The baselines pass over a frame with nothing to go by, which is their best course.
Smoother equal_in_a_row(size_t, double needed) {
  return
      [needed, label = kUnknown, latest = kUnknown, run = 0](const Scores& scores, double) mutable {
        if (!scores.empty()) {
          run = best_of(scores) == latest ? run + 1 : 1;
          latest = best_of(scores);
          label = run >= needed ? latest : label;
        }
        return label;
      };
}

// With each result a fixed time after the last, as when a detector samples the stream.
Smoother three_in_a_row(size_t model, double period) {
  return [period, inner = equal_in_a_row(model, 3), due = 0.0, label = kUnknown](
             const Scores& scores, double second) mutable {
    if (second >= due) {
      due = std::max(due + period, second);
      label = inner(scores, second);
    }
    return label;
  };
}

Smoother moving_average(size_t model, double window) {
  return [window, sums = std::vector<double>(label_count(model)),
          held = std::deque<std::pair<double, Scores>>()](const Scores& scores,
                                                          double second) mutable {
    const auto add = [&sums](const Scores& terms, double sign) {
      for (size_t i = 0; i < terms.size(); ++i) {
        sums[i] += sign * terms[i];
      }
    };
    if (!scores.empty()) {
      add(held.emplace_back(second, scores).second, 1);
      for (; held.front().first <= second - window; held.pop_front()) {
        add(held.front().second, -1);
      }
    }
    return best_of(sums);
  };
}

}  // namespace

Smoother make_tracker(size_t model, Time smoothing) {
  Tracker tracker(label_count(model));
  tracker.set_smoothing(smoothing);
  return [tracker](const Scores& scores, double second) mutable {
    tracker.update(scores, at_second(second));
    return tracker.label();
  };
}

Method tracker_method() {
  return {"Tracker", {0.2, 0.4, 0.6, 0.8, 1.2, 2}, [](size_t model, double seconds) {
            return make_tracker(model, at_second(seconds));
          }};
}

std::vector<Method> baseline_methods() {
  return {{"No smoothing", {1}, equal_in_a_row},
          {"Moving average",
           {0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 5},
           moving_average},
          {"Three in a row",
           {0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1},
           three_in_a_row}};
}

}  // namespace ldoscene::test
