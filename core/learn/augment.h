// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies of a picture as other cameras would have delivered it.
#pragma once

#include <cstdint>

#include "learn/example.h"

namespace ldoscene {

// The fair protocol: a random crop, a resize to a video size and a new JPEG encoding at a random
// quality. Throws Error if the frame cannot be read.
Image fair_copy(const Frame& frame, uint32_t seed);

}  // namespace ldoscene
