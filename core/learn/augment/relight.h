// SPDX-License-Identifier: LGPL-2.1-or-later
// A scene photographed by day, as it might look in other light or weather.
#pragma once

#include "learn/augment/dice.h"
#include "picture/picture.h"

namespace ldoscene {

// Dim, with lamps where the scene has strong detail.
void relight_as_night(Picture& picture, Dice& dice);
// Lit by the camera's own infrared lamp, which fades with distance.
void relight_as_infrared(Picture& picture, Dice& dice);
// Thick at the horizon and above, and thin on the nearest ground.
void add_fog(Picture& picture, Dice& dice);

}  // namespace ldoscene
