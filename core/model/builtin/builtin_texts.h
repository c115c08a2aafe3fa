// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string_view>
#include <vector>

namespace ldoscene {

struct BuiltinText {
  std::string_view name;
  std::string_view json;
};

// The model files of this folder, which the build compiles in.
std::vector<BuiltinText> builtin_texts();

}  // namespace ldoscene
