// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/augment/relight.h"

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

void add_lamp(Picture& picture, int at_x, int at_y, Dice& dice) {
  const float radius = dice.factor(0.003F, 0.012F) * picture.luma.width();
  const float peak = dice.between(120, 400);
  const int reach = static_cast<int>(6 * radius) + 1;
  for_box(picture.luma, at_x - reach, at_y - reach, at_x + reach, at_y + reach,
          [=](float& sample, int x, int y) {
            const float squared =
                ((x - at_x) * (x - at_x) + (y - at_y) * (y - at_y)) / (radius * radius);
            sample += peak / ((1 + squared) * std::sqrt(1 + squared));
          });
  picture.cb.row(at_y / kBlockSize)[at_x / kBlockSize] += dice.between(-15, 5);
  picture.cr.row(at_y / kBlockSize)[at_x / kBlockSize] += dice.between(-12, 30);
}

}  // namespace

void relight_as_night(Picture& picture, Dice& dice) {
  if (dice.chance(0.25F)) {
    // No lamps at all: dusk, down to a black frame.
    expose_to(picture, std::max(dice.between(-5, 25), 0.0F));
    return;
  }
  const Plane<float> day = picture.luma;
  darken_sky(picture);
  apply_pool_of_light(picture, dice.factor(0.05F, 0.8F), dice);
  const float gamma = dice.between(1, 1.8F);
  apply_curve(picture.luma, [gamma](float level) { return std::pow(level, gamma); });
  scale_chroma(picture, 0.6F);
  expose_to(picture, dice.factor(6, 45));
  const float warmth = dice.between(-8, 35);
  add_cast(picture, -warmth, warmth * dice.between(0.3F, 1));
  // Lamps go where there is strong detail, so a street gets many and an open road few.
  const int step = day.width() / 64;
  for (int tries = dice.below(250); tries > 0; --tries) {
    const int x = dice.below(day.width() - step);
    const int y = dice.below(day.height() * 3 / 4);
    if (std::abs(day.row(y)[x] - day.row(y)[x + step]) > 45) {
      add_lamp(picture, x, y, dice);
    }
  }
}

void add_fog(Picture& picture, Dice& dice) {
  const float horizon = dice.between(0.25F, 0.6F);
  const float density = dice.factor(0.07F, 0.3F);
  const float nearest_skyline = dice.between(0.04F, 0.1F);  // of the height, below the horizon
  const float airlight = std::clamp(mean_luma(picture) * dice.between(1.2F, 1.7F), 120.0F, 225.0F);
  for (Plane<float>* plane : planes_of(picture)) {
    const float veil = plane == &picture.luma ? airlight : dice.between(-4, 4);
    for (int y = 0; y < plane->height(); ++y) {
      const float distance = 1 / std::max((y + 0.5F) / plane->height() - horizon, nearest_skyline);
      const float clearness = std::exp(-density * distance);
      for_box(*plane, 0, y, plane->width(), y + 1,
              [=](float& sample, int, int) { sample = veil + clearness * (sample - veil); });
    }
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
