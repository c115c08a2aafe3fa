// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tool/plot/photo.h"

#include <algorithm>
#include <cmath>

#include "learn/example.h"
#include "picture/frame_reader.h"

namespace ldoscene {
namespace {

// A picture has one chroma sample a block; this blends the four around a pixel.
double chroma_at(const Plane<float>& chroma, int x, int y) {
  const auto place = [](int pixel, int samples) {
    return std::clamp((pixel + 0.5) / kBlockSize - 0.5, 0.0, samples - 1.001);
  };
  const double u = place(x, chroma.width());
  const double v = place(y, chroma.height());
  const int left = static_cast<int>(u);
  const int top = static_cast<int>(v);
  const auto along = [&](const float* row) {
    return std::lerp(row[left], row[left + 1], u - left);
  };
  return std::lerp(along(chroma.row(top)), along(chroma.row(top + 1)), v - top);
}

}  // namespace

Surface make_image(Size size, const std::function<Colour(int x, int y)>& colour_at) {
  Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height));
  const auto byte = [](double value) { return std::lround(std::clamp(value, 0.0, 1.0) * 255); };
  for (ptrdiff_t y = 0; y < size.height; ++y) {
    auto* row = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(image.get()) +
                                            y * cairo_image_surface_get_stride(image.get()));
    for (int x = 0; x < size.width; ++x) {
      const Colour colour = colour_at(x, static_cast<int>(y));
      row[x] = byte(colour.red) << 16 | byte(colour.green) << 8 | byte(colour.blue);
    }
  }
  cairo_surface_mark_dirty(image.get());
  return image;
}

Box Photo::fitted(const Box& room) const {
  const double scale = std::min(room.width / frame_size.width, room.height / frame_size.height);
  const double width = scale * frame_size.width;
  const double height = scale * frame_size.height;
  return {room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height};
}

Photo make_photo(const Frame& frame, int side) {
  Picture picture({side, side});
  FrameReader reader;
  require_read(reader.read(frame, {&picture, 1}));
  const auto colour_at = [&](int x, int y) -> Colour {
    const double luma = picture.luma.row(y)[x] / 255;
    const double cb = chroma_at(picture.cb, x, y) / 255;
    const double cr = chroma_at(picture.cr, x, y) / 255;
    return {luma + 1.402 * cr, luma - 0.344 * cb - 0.714 * cr, luma + 1.772 * cb};  // BT.601
  };
  return {make_image({side, side}, colour_at), reader.frame_size()};
}

}  // namespace ldoscene
