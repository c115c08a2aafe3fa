// SPDX-License-Identifier: LGPL-2.1-or-later
// Results go to standard output; warnings and progress go to standard error. Any thread may call.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ldoscene {

// Throws Error if the text cannot be written.
void print(std::string_view text);

void warn(std::string_view message);

// Shows only on a terminal, and goes when the stage is done or anything else is printed.
void show_progress(const char* stage, size_t done, size_t total);

using TextRow = std::vector<std::string>;

// Lines with the cells lined up: the first `left_columns` to the left, and the rest to the right.
std::string columns(const std::vector<TextRow>& rows, size_t left_columns = 1);

}  // namespace ldoscene
