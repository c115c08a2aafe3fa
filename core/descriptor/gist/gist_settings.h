// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/plane.h"

namespace ldoscene {

// Block DCT statistics at three scales with their layout, then brightness and colour.
struct GistSettings {
  Size picture{256, 128};

  bool operator==(const GistSettings&) const = default;
};

// The camera models share the small setting, so that it is computed once a frame.
inline constexpr GistSettings kSmallGist{};
inline constexpr GistSettings kFullGist{.picture = {256, 256}};

// Throws Error, naming the setting that is out of range.
void validate(const GistSettings& settings);
size_t value_count(const GistSettings& settings);
// How many of the values, at their end, describe brightness and colour.
size_t tone_value_count(const GistSettings& settings);

}  // namespace ldoscene
