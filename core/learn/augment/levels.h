// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes of exposure and colour.
#pragma once

#include "learn/augment/dice.h"
#include "picture/picture.h"

namespace ldoscene {

void scale_chroma(Picture& picture, float factor);
// As a wrong white balance gives it, in levels at mid grey.
void add_cast(Picture& picture, float cb_cast, float cr_cast);

// Gain, gamma and black level.
void vary_exposure(Picture& picture, Dice& dice);
// Saturation and white balance.
void vary_colour(Picture& picture, Dice& dice);
void make_grey(Picture& picture);
// Grey with the cast of a sensor that has no infrared filter.
void make_tinted(Picture& picture, Dice& dice);
void limit_range(Picture& picture);

}  // namespace ldoscene
