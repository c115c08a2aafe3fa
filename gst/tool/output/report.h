// SPDX-License-Identifier: LGPL-2.1-or-later
// The outcome of an evaluation, for people and for scripts.
#pragma once

#include <string>

#include "evaluate/outcome.h"
#include "learn/example.h"

namespace ldoscene {

struct Report {
  std::string title;
  const Outcome& outcome;
  std::span<const std::string> labels;
  std::span<const Example> examples;
};

// The accuracy, the confusion matrix, and the examples that were wrong most often.
std::string report_text(const Report& report, size_t max_mistakes);

// One line, with every mistake.
std::string report_json(const Report& report);

}  // namespace ldoscene
