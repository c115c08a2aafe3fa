// SPDX-License-Identifier: LGPL-2.1-or-later
// What cameras and recorders do to a picture, each by a random amount.
#pragma once

#include "learn/dice.h"
#include "picture/picture.h"

namespace ldoscene {

void mirror(Picture& picture);
void tilt(Picture& picture, Dice& dice);

// Gain, gamma and black level.
void vary_exposure(Picture& picture, Dice& dice);
// Saturation and white balance.
void vary_colour(Picture& picture, Dice& dice);
void make_grey(Picture& picture);
// Grey with the cast of a sensor that has no infrared filter.
void make_tinted(Picture& picture, Dice& dice);

// Blurs or sharpens.
void vary_focus(Picture& picture, Dice& dice);
void add_noise(Picture& picture, Dice& dice);

// Above and below, or on either side.
void add_black_bars(Picture& picture, Dice& dice);
// A dark band along the bottom, as a car's bonnet or dashboard makes.
void add_bonnet(Picture& picture, Dice& dice);
void add_clock(Picture& picture, Dice& dice);
void limit_range(Picture& picture);

// The scene as it might look after dark: dim, with its bright details turned into lamps.
void relight_as_night(Picture& picture, Dice& dice);
// The scene as lit by the camera's own infrared lamp, which fades with distance.
void relight_as_infrared(Picture& picture, Dice& dice);

float mean_luma(const Picture& picture);

}  // namespace ldoscene
