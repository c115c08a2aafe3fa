// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <span>

#include "ldoscene/frame.h"

namespace ldoscene::jpeg {

// The orientation tag in the body of an APP1 segment, if it is EXIF and has a valid one.
std::optional<Orientation> exif_orientation(std::span<const uint8_t> segment);

}  // namespace ldoscene::jpeg
