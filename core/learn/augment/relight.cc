// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/augment/relight.h"

#include "learn/augment/lamps.h"
#include "learn/augment/levels.h"
#include "learn/augment/samples.h"

namespace ldoscene {
namespace {

// Light that is 1 at a point in the lower picture and falls to `least` away from it.
void apply_pool_of_light(Picture& picture, float least, Dice& dice) {
  const float centre_x = dice.between(0.35F, 0.65F);
  const float centre_y = dice.between(0.55F, 0.95F);
  const float reach_x = dice.between(0.3F, 0.7F);
  const float reach_y = dice.between(0.3F, 0.6F);
  const auto fall = [](int count, float centre, float reach) {
    std::vector<float> light(count);
    for (int i = 0; i < count; ++i) {
      const float distance = ((i + 0.5F) / count - centre) / reach;
      light[i] = std::exp(-distance * distance);
    }
    return light;
  };
  for (Plane<float>* plane : planes_of(picture)) {
    const std::vector<float> across = fall(plane->width(), centre_x, reach_x);
    const std::vector<float> down = fall(plane->height(), centre_y, reach_y);
    for_all(*plane, [&, least](float& sample, int x, int y) {
      sample *= least + (1 - least) * across[x] * down[y];
    });
  }
}

// Sky is the brightest thing by day and the darkest by night.
void darken_sky(Picture& picture) {
  const float knee = mean_luma(picture);
  const float per_row = 1 / static_cast<float>(picture.luma.height());
  for_all(picture.luma, [=](float& sample, int, int y) {
    const float height = std::clamp(2.2F - 4 * per_row * y, 0.0F, 1.0F);
    const float excess = sample - knee;
    const float lowered = sample - height * (excess + std::abs(excess));
    sample = lowered > 0.2F * sample ? lowered : 0.2F * sample;
  });
}

void expose_to(Picture& picture, float mean) {
  const float gain = mean / std::max(mean_luma(picture), 1.0F);
  apply_curve(picture.luma, [gain](float level) { return gain * level; });
  scale_chroma(picture, gain);
}

}  // namespace

void relight_as_night(Picture& picture, bool indoors, Dice& dice) {
  if (dice.chance(indoors ? 0.5F : 0.25F)) {
    // No lamps at all: dusk, down to a black frame.
    expose_to(picture, std::max(dice.between(-5, 25), 0.0F));
    return;
  }
  darken_sky(picture);
  apply_pool_of_light(picture, dice.factor(0.05F, 0.8F), dice);
  const float gamma = dice.between(1, 1.8F);
  apply_curve(picture.luma, [gamma](float level) { return std::pow(level, gamma); });
  scale_chroma(picture, 0.6F);
  expose_to(picture, dice.factor(6, 45));
  const float warmth = dice.between(-8, 35);
  add_cast(picture, -warmth, warmth * dice.between(0.3F, 1));
  if (!indoors) {
    add_lamps(picture, dice);
  }
}

void relight_as_infrared(Picture& picture, Dice& dice) {
  darken_sky(picture);
  // Dyes are pale in the infrared, and light from the camera casts no shadows.
  const float gamma = dice.between(0.45F, 0.9F);
  apply_curve(picture.luma, [gamma](float level) { return std::pow(level, gamma); });
  apply_pool_of_light(picture, dice.between(0.1F, 0.45F), dice);
  expose_to(picture, dice.between(50, 120));
  if (dice.chance(0.5F)) {
    make_grey(picture);
  } else {
    make_tinted(picture, dice);
  }
}

}  // namespace ldoscene
