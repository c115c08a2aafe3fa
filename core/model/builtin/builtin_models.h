// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <string_view>

namespace ldoscene {

struct BuiltinModel {
  std::string_view name;
  std::string_view json;           // its file, with no rows in "weights"
  std::span<const float> weights;  // those rows, one after the other
};

// The model files of this folder, which the build compiles in.
std::span<const BuiltinModel> builtin_models();

}  // namespace ldoscene
