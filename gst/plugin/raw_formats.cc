// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plugin/raw_formats.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "plugin/compat.h"

namespace ldoscene {
namespace {

// GStreamer's table gives no shifts for the formats that pack a pixel into one 32-bit word.
struct PackedWord {
  GstVideoFormat format;
  bool big_endian;
  std::array<int, 3> shifts;
};
constexpr std::array<PackedWord, 4> kPackedWords{{
    {GST_VIDEO_FORMAT_Y410, false, {10, 0, 20}},
    {GST_VIDEO_FORMAT_BGR10A2_LE, false, {20, 10, 0}},
    {GST_VIDEO_FORMAT_RGB10A2_LE, false, {0, 10, 20}},
    {GST_VIDEO_FORMAT_r210, true, {20, 10, 0}},
}};

bool components_coincide(const GstVideoFormatInfo& format) {
  return format.n_components > 1 && format.plane[0] == format.plane[1] &&
         format.poffset[0] == format.poffset[1] && format.shift[0] == format.shift[1];
}

Component component_of(const GstVideoFormatInfo& format, int index) {
  const int shift = static_cast<int>(format.shift[index]);
  const int depth = static_cast<int>(format.depth[index]);
  const bool whole_bytes = shift == 0 && depth == 8;
  return {.pixel_stride = format.pixel_stride[index],
          .word_size = whole_bytes ? 1 : 2,
          .big_endian = !whole_bytes && !GST_VIDEO_FORMAT_INFO_IS_LE(&format),
          .shift = shift,
          .depth = depth,
          .log2_subsampling_x = static_cast<int>(format.w_sub[index]),
          .log2_subsampling_y = static_cast<int>(format.h_sub[index])};
}

}  // namespace

std::optional<RawFrame> layout_of(const GstVideoFormatInfo& format) {
  const auto packed = std::find_if(kPackedWords.begin(), kPackedWords.end(),
                                   [&](const auto& word) { return word.format == format.format; });
  const bool is_packed = packed != kPackedWords.end();
  constexpr int kUneven =
      GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED | GST_VIDEO_FORMAT_FLAG_PALETTE;
  if (!is_packed &&
      (format.n_components == 0 || (format.flags & kUneven) != 0 || components_coincide(format))) {
    return std::nullopt;
  }

  RawFrame layout;
  layout.colour_model = GST_VIDEO_FORMAT_INFO_IS_GRAY(&format)  ? ColourModel::kGrey
                        : GST_VIDEO_FORMAT_INFO_IS_RGB(&format) ? ColourModel::kRgb
                                                                : ColourModel::kYuv;
  for (int i = 0; i < (layout.colour_model == ColourModel::kGrey ? 1 : 3); ++i) {
    Component& component = layout.components[i] = component_of(format, i);
    if (is_packed) {
      component.word_size = 4;
      component.big_endian = packed->big_endian;
      component.shift = packed->shifts[i];
    }
    if (component.pixel_stride < component.word_size ||
        component.shift + component.depth > 8 * component.word_size) {
      return std::nullopt;
    }
  }
  return layout;
}

GstCaps* new_readable_caps() {
  guint count = 0;
  const GstVideoFormat* all = gst_video_formats_raw(&count);
  std::vector<GstVideoFormat> readable;
  std::copy_if(all, all + count, std::back_inserter(readable),
               [](GstVideoFormat format) { return layout_of(*gst_video_format_get_info(format)); });

  GstCaps* caps = gst_caps_new_empty_simple("image/jpeg");
  // Plain memory comes first and by name, for the producers that skip caps of any features.
  gst_caps_append(caps, gst_video_make_raw_caps(readable.data(), readable.size()));
  if (kOpaqueDmaFormat != GST_VIDEO_FORMAT_UNKNOWN) {
    readable.push_back(kOpaqueDmaFormat);
  }
  gst_caps_append(caps, gst_video_make_raw_caps_with_features(readable.data(), readable.size(),
                                                              gst_caps_features_new_any()));
  return caps;
}

}  // namespace ldoscene
