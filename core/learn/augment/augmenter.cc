// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/augment/augmenter.h"

#include <numbers>

#include "learn/augment/clutter.h"
#include "learn/augment/encode.h"
#include "learn/augment/fog.h"
#include "learn/augment/lens.h"
#include "learn/augment/levels.h"
#include "learn/augment/relight.h"
#include "learn/augment/samples.h"

namespace ldoscene {
namespace {

constexpr Size kVideoSizes[] = {{352, 288}, {640, 360}, {640, 480}, {800, 600}, {1280, 720}};

// The reader first reduces any frame to between 0.9 and 1.8 times the picture's side, so larger
// copies would only cost time.
int copy_side(int picture_side, Dice& dice) {
  const float side = dice.factor(0.9F, 2.2F) * static_cast<float>(picture_side);
  return std::max(round_up(static_cast<int>(side), kBlockSize), 8 * kBlockSize);
}

void vary_light(Picture& copy, Staging staging, Dice& dice) {
  const Lighting lighting = staging.lighting;
  if (lighting == Lighting::kInfrared) {
    relight_as_infrared(copy, dice);
    return;
  }
  if (lighting == Lighting::kNight) {
    relight_as_night(copy, staging.indoors, dice);
    return;
  }
  if (lighting == Lighting::kFog) {
    add_fog(copy, dice);
  }
  if (dice.chance(0.8F)) {
    vary_exposure(copy, dice);
  }
  const bool may_lose_colour = lighting != Lighting::kOwnInColour;
  if (may_lose_colour && dice.chance(0.15F)) {
    make_grey(copy);
  } else if (may_lose_colour && dice.chance(0.06F)) {
    make_tinted(copy, dice);
  } else if (dice.chance(0.7F)) {
    vary_colour(copy, dice);
  }
}

// A part of that size, anywhere in the frame below `top`.
Region anywhere(double width, double height, double top, Dice& dice) {
  return {.x = (1 - width) * dice.between(0, 1),
          .y = top + (1 - top - height) * dice.between(0, 1),
          .width = width,
          .height = height};
}

// The two sides are cropped apart, which varies the aspect.
Region choose_part(double height, bool looks_down, Dice& dice) {
  const double top = looks_down ? dice.between(0.3F, 0.65F) : 0;
  const double width = (1 - top / 3) * dice.between(0.75F, 1);
  return anywhere(width, height * (1 - top) * dice.between(0.75F, 1), top, dice);
}

void vary_view(Picture& copy, bool looks_down, Dice& dice) {
  if (dice.chance(0.5F)) {
    mirror(copy);
  }
  if (looks_down) {
    // Straight from above, the ground has no upright.
    tilt(copy, dice.chance(0.5F) ? std::numbers::pi_v<float> / 2 : 0.2F, dice);
    return;
  }
  if (dice.chance(0.25F)) {
    tilt(copy, 0.1F, dice);
  }
  if (dice.chance(0.15F)) {
    add_bonnet(copy, dice);
  }
}

void add_blemishes(Picture& copy, Lighting lighting, Dice& dice) {
  if (dice.chance(0.6F)) {
    vary_focus(copy, dice);
  }
  if (dice.chance(lighting == Lighting::kNight ? 0.6F : 0.3F)) {
    add_noise(copy, dice);
  }
  if (dice.chance(0.1F)) {
    add_black_bars(copy, dice);
  }
  if (dice.chance(0.2F)) {
    add_clock(copy, dice);
  }
}

}  // namespace

Picture Augmenter::read(Frame frame, const Region& part, Size size) {
  const Region whole = frame.region;
  frame.region = {whole.x + whole.width * part.x, whole.y + whole.height * part.y,
                  whole.width * part.width, whole.height * part.height};
  Picture picture(size);
  require_read(reader_.read(frame, {&picture, 1}));
  return picture;
}

float Augmenter::narrowness(const Frame& frame) {
  read(frame, {}, {kBlockSize, kBlockSize});
  const Size size = reader_.frame_size();
  const double aspect = size.width * frame.region.width / (size.height * frame.region.height);
  return std::clamp(kWideAspect / static_cast<float>(aspect), 1.0F, kWideAspect);
}

Image Augmenter::fair_copy(const Frame& frame, Dice& dice) {
  const double share = dice.between(0.88F, 0.97F);
  const Size size = kVideoSizes[dice.below(std::size(kVideoSizes))];
  const Picture copy = read(frame, anywhere(share, share, 0, dice), size);
  return encode_picture(copy, 50 + dice.below(46));
}

Image Augmenter::twin(const Frame& frame, Size picture, Dice& dice) {
  // Of 1080p and 4K the reader takes only means of blocks, which show no coding error.
  const bool is_large = dice.chance(0.3F);
  const Size reduced{round_up(picture.width * 15 / 16, kBlockSize),
                     round_up(picture.height * 135 / 128, kBlockSize)};
  Picture copy =
      read(frame, {}, is_large ? reduced : kVideoSizes[dice.below(std::size(kVideoSizes))]);
  if (dice.chance(0.5F)) {
    limit_range(copy);
  }
  return encode_picture(copy, is_large ? 98 : 40 + dice.below(56));
}

Image Augmenter::camera_copy(const Frame& frame, Size picture, Staging staging, Dice& dice) {
  const Size size{copy_side(picture.width, dice), copy_side(picture.height, dice)};
  // Most video is wider than most photographs, so its edges are steeper in a picture of fixed size.
  // A copy gets there partly by losing height and partly by gaining width.
  const float widening = dice.chance(0.75F) ? narrowness(frame) : 1;
  const float cut = staging.looks_down ? 1 : dice.factor(1, widening);
  Picture copy = read(frame, choose_part(1 / cut, staging.looks_down, dice), size);
  if (widening > cut) {
    widen(copy, widening / cut);
  }
  vary_view(copy, staging.looks_down, dice);
  if (staging.has_passers_by) {
    add_passers_by(copy, dice);
  }
  vary_light(copy, staging, dice);
  add_blemishes(copy, staging.lighting, dice);
  if (dice.chance(0.4F)) {
    limit_range(copy);
  }
  // A large frame loses its coding errors when it is reduced, so most copies have few.
  return encode_picture(copy, 99 - static_cast<int>(dice.factor(1, 60)));
}

}  // namespace ldoscene
