// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>

namespace ldoscene {

// The sum of a[i] * b[i]. `b` is at least as long as `a`; neither needs alignment or padding.
float dot(std::span<const float> a, std::span<const float> b);

}  // namespace ldoscene
