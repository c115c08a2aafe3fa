// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "picture/plane.h"

namespace ldoscene {

// Block DCT statistics at a few scales with their layout, and colour.
struct GistSettings {
  Size picture{256, 128};
  bool covariance = false;  // adds how the shapes of the blocks vary together

  bool operator==(const GistSettings&) const = default;
};

// The camera models share the small setting, so that it is computed once a frame.
inline constexpr GistSettings kSmallGist{};
inline constexpr GistSettings kFullGist{.picture = {256, 256}, .covariance = true};

// Throws Error, naming the setting that is out of range.
void validate(const GistSettings& settings);
size_t value_count(const GistSettings& settings);

}  // namespace ldoscene
