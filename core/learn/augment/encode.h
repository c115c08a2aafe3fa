// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "learn/example.h"
#include "picture/picture.h"

namespace ldoscene {

// A 4:2:0 JPEG of the picture, with its samples clipped to their range.
Image encode_picture(const Picture& picture, int quality);

}  // namespace ldoscene
