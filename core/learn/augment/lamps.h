// SPDX-License-Identifier: LGPL-2.1-or-later
// The lights of a road at night.
#pragma once

#include "learn/augment/dice.h"
#include "picture/picture.h"

namespace ldoscene {

// Traffic and rows of street lamps. They owe nothing to the scene, so a lit road may be of any
// kind.
void add_lamps(Picture& picture, Dice& dice);

}  // namespace ldoscene
