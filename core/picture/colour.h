// SPDX-License-Identifier: LGPL-2.1-or-later
// From other colour models to the luma and chroma of a picture.
#pragma once

#include <array>

#include "jpeg/header.h"
#include "picture/picture.h"

namespace ldoscene {

// Planes of one size, with samples from 0 to 255.
using ColourPlanes = std::array<Plane<float>, jpeg::kMaxComponents>;

// Leaves red, green and blue in the first three planes. `colour` is kCmyk or kYcck.
void inks_to_rgb(jpeg::Colour colour, ColourPlanes& planes);

void rgb_to_luma(const ColourPlanes& rgb, Plane<float>& luma);
void rgb_to_picture(const ColourPlanes& rgb, Picture& picture);

}  // namespace ldoscene
