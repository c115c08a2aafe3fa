// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/augment.h"

#include "learn/effects.h"
#include "learn/encode.h"

namespace ldoscene {
namespace {

constexpr Size kVideoSizes[] = {{352, 288}, {640, 360}, {640, 480}, {800, 600}, {1280, 720}};

// The reader first reduces any frame to between 0.9 and 1.8 times the picture's side, so larger
// copies would only cost time.
int copy_side(int picture_side, Dice& dice) {
  const float side = dice.factor(0.9F, 2.2F) * static_cast<float>(picture_side);
  return std::max(round_up(static_cast<int>(side), kBlockSize), 8 * kBlockSize);
}

void vary_light(Picture& copy, Lighting lighting, Dice& dice) {
  if (lighting == Lighting::kInfrared) {
    relight_as_infrared(copy, dice);
    return;
  }
  if (lighting == Lighting::kNight) {
    relight_as_night(copy, dice);
    return;
  }
  if (dice.chance(0.8F)) {
    vary_exposure(copy, dice);
  }
  if (dice.chance(0.15F)) {
    make_grey(copy);
  } else if (dice.chance(0.06F)) {
    make_tinted(copy, dice);
  } else if (dice.chance(0.7F)) {
    vary_colour(copy, dice);
  }
}

}  // namespace

Picture Augmenter::crop(Frame frame, double width, double height, Size size, Dice& dice) {
  Region& region = frame.region;
  region.x += region.width * (1 - width) * dice.between(0, 1);
  region.y += region.height * (1 - height) * dice.between(0, 1);
  region.width *= width;
  region.height *= height;
  Picture picture(size);
  require_read(reader_.read(frame, {&picture, 1}));
  return picture;
}

Image Augmenter::fair_copy(const Frame& frame, Dice& dice) {
  const double share = dice.between(0.88F, 0.97F);
  const Size size = kVideoSizes[dice.below(std::size(kVideoSizes))];
  const Picture copy = crop(frame, share, share, size, dice);
  return encode_picture(copy, 50 + dice.below(46));
}

Image Augmenter::camera_copy(const Frame& frame, Size picture, Lighting lighting, Dice& dice) {
  // The two sides are cropped apart, which varies the aspect.
  const double width = dice.between(0.75F, 1);
  const double height = dice.between(0.75F, 1);
  const Size size{copy_side(picture.width, dice), copy_side(picture.height, dice)};
  Picture copy = crop(frame, width, height, size, dice);
  if (dice.chance(0.5F)) {
    mirror(copy);
  }
  if (dice.chance(0.25F)) {
    tilt(copy, dice);
  }
  if (dice.chance(0.15F)) {
    add_bonnet(copy, dice);
  }
  vary_light(copy, lighting, dice);
  if (dice.chance(0.6F)) {
    vary_focus(copy, dice);
  }
  if (dice.chance(0.3F)) {
    add_noise(copy, dice);
  }
  if (dice.chance(0.1F)) {
    add_black_bars(copy, dice);
  }
  if (dice.chance(0.2F)) {
    add_clock(copy, dice);
  }
  if (dice.chance(0.4F)) {
    limit_range(copy);
  }
  // A large frame loses its coding errors when it is reduced, so most copies have few.
  return encode_picture(copy, 99 - static_cast<int>(dice.factor(1, 60)));
}

}  // namespace ldoscene
