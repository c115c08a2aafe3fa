// SPDX-License-Identifier: LGPL-2.1-or-later
// Things in a camera's frame that are no part of the scene.
#pragma once

#include "learn/augment/dice.h"
#include "picture/picture.h"

namespace ldoscene {

// Above and below, or on either side.
void add_black_bars(Picture& picture, Dice& dice);
// A dark band along the bottom, as a car's bonnet or dashboard makes.
void add_bonnet(Picture& picture, Dice& dice);
void add_clock(Picture& picture, Dice& dice);
// Blots in the shape of people or of cars: a few large ones, or many small.
void add_passers_by(Picture& picture, Dice& dice);

}  // namespace ldoscene
