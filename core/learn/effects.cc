// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/effects.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ldoscene {
namespace {

constexpr float kWhite = 255;

// Calls change(sample, x, y) within a box.
template <typename Change>
void for_box(Plane<float>& plane, int left, int top, int right, int bottom, const Change& change) {
  for (int y = std::max(top, 0); y < std::min(bottom, plane.height()); ++y) {
    float* row = plane.row(y);
    for (int x = std::max(left, 0), end = std::min(right, plane.width()); x < end; ++x) {
      change(row[x], x, y);
    }
  }
}

template <typename Change>
void for_all(Plane<float>& plane, const Change& change) {
  for_box(plane, 0, 0, plane.width(), plane.height(), change);
}

float block_mean(const Picture& picture, int column, int row) {
  float sum = 0;
  for (int y = 0; y < kBlockSize; ++y) {
    const float* samples = picture.luma.row(row * kBlockSize + y) + column * kBlockSize;
    sum += std::reduce(samples, samples + kBlockSize);
  }
  return sum / kBlockArea;
}

// Calls change(cb, cr, luma) for each block.
template <typename Change>
void for_chroma(Picture& picture, const Change& change) {
  for_all(picture.cb, [&](float& cb, int x, int y) {
    change(cb, picture.cr.row(y)[x], block_mean(picture, x, y));
  });
}

void scale_chroma(Picture& picture, float factor) {
  for (Plane<float>* plane : {&picture.cb, &picture.cr}) {
    for_all(*plane, [factor](float& chroma, int, int) { chroma *= factor; });
  }
}

// A cast as a wrong white balance gives it, in levels at mid grey.
void add_cast(Picture& picture, float cb_cast, float cr_cast) {
  for_chroma(picture, [=](float& cb, float& cr, float luma) {
    const float strength = std::clamp(std::min(luma / 128, (280 - luma) / 100), 0.0F, 1.2F);
    cb += cb_cast * strength;
    cr += cr_cast * strength;
  });
}

// `curve` maps 0..1 to about the same range.
template <typename Curve>
void apply_curve(Plane<float>& luma, const Curve& curve) {
  constexpr int kSteps = 1023;
  std::array<float, kSteps + 1> table{};
  for (int i = 0; i <= kSteps; ++i) {
    table[i] = kWhite * std::min(curve(static_cast<float>(i) / kSteps), 1.0F);
  }
  for_all(luma, [&](float& sample, int, int) {
    sample = table[std::clamp(static_cast<int>(sample * ((kSteps + 1) / kWhite)), 0, kSteps)];
  });
}

// The mean of the samples `reach` away on the four sides, and the sample itself counted twice.
Plane<float> blurred(const Plane<float>& plane, int reach) {
  Plane<float> result = plane;
  for_box(result, reach, reach, plane.width() - reach, plane.height() - reach,
          [&](float& sample, int x, int y) {
            sample = (2 * sample + plane.row(y)[x - reach] + plane.row(y)[x + reach] +
                      plane.row(y - reach)[x] + plane.row(y + reach)[x]) *
                     (1.0F / 6);
          });
  return result;
}

// Paints a box whose sides are fractions of the picture's.
void paint(Picture& picture, float left, float top, float right, float bottom, float level) {
  for (Plane<float>* plane : {&picture.luma, &picture.cb, &picture.cr}) {
    const auto x = [plane](float at) { return std::lround(at * plane->width()); };
    const auto y = [plane](float at) { return std::lround(at * plane->height()); };
    const float value = plane == &picture.luma ? level : 0;
    for_box(*plane, x(left), y(top), x(right), y(bottom),
            [value](float& sample, int, int) { sample = value; });
  }
}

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
  for (Plane<float>* plane : {&picture.luma, &picture.cb, &picture.cr}) {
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

float mean_luma(const Picture& picture) {
  float sum = 0;
  for (int y = 0; y < picture.luma.height(); ++y) {
    sum += std::reduce(picture.luma.row(y), picture.luma.row(y) + picture.luma.width());
  }
  return sum / static_cast<float>(picture.luma.width() * picture.luma.height());
}

void mirror(Picture& picture) {
  for (Plane<float>* plane : {&picture.luma, &picture.cb, &picture.cr}) {
    for (int y = 0; y < plane->height(); ++y) {
      std::reverse(plane->row(y), plane->row(y) + plane->width());
    }
  }
}

void tilt(Picture& picture, Dice& dice) {
  // A small turn, a keystone and the bulge of a wide lens, enlarged so that little is left bare.
  const float turn = dice.between(-0.1F, 0.1F);
  const float keystone = dice.between(-0.25F, 0.1F);
  const float bulge = dice.between(0, 0.3F);
  const float zoom = 1 / (1 + std::abs(turn) + std::abs(keystone) / 2 + bulge / 2);
  for (Plane<float>* plane : {&picture.luma, &picture.cb, &picture.cr}) {
    const Plane<float> source = *plane;
    const float right = source.width() - 1.0F;
    const float bottom = source.height() - 1.0F;
    for_all(*plane, [&](float& sample, int x, int y) {
      const float u = x / right - 0.5F;
      const float v = y / bottom - 0.5F;
      const float scale = zoom * (1 + bulge * (u * u + v * v));
      const float from_x = right * (0.5F + scale * (u * (1 - keystone * v) - turn * v));
      const float from_y = bottom * (0.5F + scale * (v + turn * u));
      const int left = std::clamp(static_cast<int>(from_x), 0, source.width() - 2);
      const int top = std::clamp(static_cast<int>(from_y), 0, source.height() - 2);
      const float across = std::clamp(from_x - left, 0.0F, 1.0F);
      const float down = std::clamp(from_y - top, 0.0F, 1.0F);
      const auto along = [=](const float* row) {
        return row[left] + across * (row[left + 1] - row[left]);
      };
      sample = (1 - down) * along(source.row(top)) + down * along(source.row(top + 1));
    });
  }
}

void vary_exposure(Picture& picture, Dice& dice) {
  const float gain = dice.factor(0.7F, 1.25F);
  const float gamma = dice.factor(0.7F, 1.35F);
  const float black = dice.between(-0.03F, 0.05F);
  apply_curve(picture.luma, [=](float level) {
    return std::max(black + (1 - black) * gain * std::pow(level, gamma), 0.0F);
  });
  scale_chroma(picture, gain);
}

void vary_colour(Picture& picture, Dice& dice) {
  scale_chroma(picture, dice.factor(0.55F, 1.35F));
  const float cb_cast = dice.between(-6, 6);
  add_cast(picture, cb_cast, dice.between(-5, 5));
}

void make_grey(Picture& picture) { scale_chroma(picture, 0); }

void make_tinted(Picture& picture, Dice& dice) {
  make_grey(picture);
  // Purple or pink most often, and sometimes green.
  const float strength = dice.factor(2, 18) * (dice.chance(0.25F) ? -0.6F : 1);
  const float blue = dice.between(0.1F, 1);
  add_cast(picture, strength * blue, strength * dice.between(0.3F, 1));
}

void vary_focus(Picture& picture, Dice& dice) {
  const float amount = dice.between(-1.5F, 1.2F);  // below zero sharpens
  const Plane<float> soft = blurred(amount > 1 ? blurred(picture.luma, 2) : picture.luma, 1);
  for_all(picture.luma, [&, amount = std::min(amount, 1.0F)](float& sample, int x, int y) {
    sample += amount * (soft.row(y)[x] - sample);
  });
}

void add_noise(Picture& picture, Dice& dice) {
  constexpr int kStarts = 1 << 12;
  const float strength = dice.factor(1, 10);
  std::vector<float> noise(kStarts + picture.luma.width());
  for (float& value : noise) {
    value = strength * (dice.between(0, 1) + dice.between(-1, 0));
  }
  for (Plane<float>* plane : {&picture.luma}) {
    for (int y = 0; y < plane->height(); ++y) {
      float* row = plane->row(y);
      std::transform(row, row + plane->width(), &noise[dice.below(kStarts)], row, std::plus());
    }
  }
}

void add_black_bars(Picture& picture, Dice& dice) {
  const float bar = dice.between(0.02F, 0.13F);
  if (dice.chance(0.5F)) {
    paint(picture, 0, 0, 1, bar, 0);
    paint(picture, 0, 1 - bar, 1, 1, 0);
  } else {
    paint(picture, 0, 0, bar, 1, 0);
    paint(picture, 1 - bar, 0, 1, 1, 0);
  }
}

void add_bonnet(Picture& picture, Dice& dice) {
  const float depth = dice.between(0.06F, 0.25F);
  const float arch = dice.between(0, 0.4F);
  const float reflection = dice.between(0.05F, 0.4F);
  const float level = dice.between(0, 0.4F) * mean_luma(picture);
  for (Plane<float>* plane : {&picture.luma, &picture.cb, &picture.cr}) {
    const float own = plane == &picture.luma ? level : 0;
    const float width = plane->width();
    const float height = plane->height();
    for_box(*plane, 0, static_cast<int>(height * (1 - depth)), plane->width(), plane->height(),
            [=](float& sample, int x, int y) {
              const float u = x / width - 0.5F;
              const float edge = height * (1 - depth + arch * u * u);
              const float cover = std::clamp((y - edge) / 2, 0.0F, 1.0F);
              sample += cover * (own + (reflection - 1) * sample);
            });
  }
}

void add_clock(Picture& picture, Dice& dice) {
  // At the descriptor's size any strokes will do for digits.
  const float height = dice.between(0.025F, 0.06F);
  const float advance = 0.5F * height;
  const int digits = 8 + dice.below(16);
  const float left = dice.between(0, 1 - advance * digits);
  const float top = dice.chance(0.5F) ? 0.02F : 0.98F - height;
  if (dice.chance(0.3F)) {
    paint(picture, 0, top - 0.02F, 1, top + height + 0.02F, 0);
  }
  const float stroke = height / 7;
  for (int digit = 0; digit < digits; ++digit) {
    const float x = left + advance * digit;
    for (int i = 0; i < 3; ++i) {
      const float y = top + 3 * stroke * i;
      if (dice.chance(0.7F)) {
        paint(picture, x, y, x + 0.7F * advance, y + stroke, kWhite);
      }
      if (i < 2 && dice.chance(0.7F)) {
        paint(picture, x + i * 0.5F * advance, top, x + (i * 0.5F + 0.2F) * advance, top + height,
              kWhite);
      }
    }
  }
}

void limit_range(Picture& picture) {
  apply_curve(picture.luma, [](float level) { return (16 + 219 * level) / kWhite; });
  scale_chroma(picture, 224 / kWhite);
}

void relight_as_night(Picture& picture, Dice& dice) {
  // Lamps go where there is strong detail, so a street gets many and an open road few.
  const Plane<float> day = picture.luma;
  darken_sky(picture);
  apply_pool_of_light(picture, dice.factor(0.05F, 0.8F), dice);
  const float gamma = dice.between(1, 1.8F);
  apply_curve(picture.luma, [gamma](float level) { return std::pow(level, gamma); });
  scale_chroma(picture, 0.6F);
  expose_to(picture, dice.factor(6, 45));
  const float warmth = dice.between(-8, 35);
  add_cast(picture, -warmth, warmth * dice.between(0.3F, 1));
  const int step = day.width() / 64;
  for (int tries = dice.below(250); tries > 0; --tries) {
    const int x = dice.below(day.width() - step);
    const int y = dice.below(day.height() * 3 / 4);
    if (std::abs(day.row(y)[x] - day.row(y)[x + step]) > 45) {
      add_lamp(picture, x, y, dice);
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
