// SPDX-License-Identifier: LGPL-2.1-or-later
#include "benchmarks/footage.h"

namespace ldoscene::benchmark {
namespace {

constexpr int kFrames = 24;

const std::vector<test::Pixels>& photographs() {
  static const auto all = [] {
    std::vector<test::Pixels> decoded;
    for (const char* name : {"Autumn", "BytheWater", "ColdRipple", "ColorfulCups", "EveningGlow",
                             "FallenLeaf", "OneStandsOut", "Path"}) {
      const auto path =
          std::filesystem::path("/usr/share/wallpapers") / name / "contents/images/2560x1600.jpg";
      if (!std::filesystem::exists(path)) {
        throw Error("the benchmark needs Debian's plasma-workspace-wallpapers");
      }
      decoded.push_back(test::decode_jpeg(test::read_file(path)));
    }
    return decoded;
  }();
  return all;
}

// GStreamer's v308 has the layout of Pixels at these widths, which need no padding.
GstVideoInfo info_of(Size size, GstVideoFormat format = GST_VIDEO_FORMAT_v308) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, format, size.width, size.height);
  info.fps_n = 30;
  return info;
}

// A different part of a photograph for each index.
Owned<GstBuffer> cut_frame(int index, GstVideoInfo to) {
  const test::Pixels& photograph = photographs()[index % photographs().size()];
  const int shift = index / static_cast<int>(photographs().size());
  GstVideoInfo from = info_of(photograph.size);
  const Owned<GstBuffer> source(gst_buffer_new_wrapped_full(
      GST_MEMORY_FLAG_READONLY, const_cast<uint8_t*>(photograph.samples.data()), from.size, 0,
      from.size, nullptr, nullptr));
  Owned<GstBuffer> frame(gst_buffer_new_allocate(nullptr, to.size, nullptr));
  GstVideoConverter* converter = gst_video_converter_new(
      &from, &to,
      gst_structure_new("crop", GST_VIDEO_CONVERTER_OPT_SRC_X, G_TYPE_INT, 30 * shift,
                        GST_VIDEO_CONVERTER_OPT_SRC_Y, G_TYPE_INT, 90 * shift,
                        GST_VIDEO_CONVERTER_OPT_SRC_WIDTH, G_TYPE_INT, 2496,
                        GST_VIDEO_CONVERTER_OPT_SRC_HEIGHT, G_TYPE_INT, 1404,
                        GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD,
                        GST_VIDEO_RESAMPLER_METHOD_LINEAR, nullptr));
  GstVideoFrame in;
  GstVideoFrame out;
  gst_video_frame_map(&in, &from, source.get(), GST_MAP_READ);
  gst_video_frame_map(&out, &to, frame.get(), GST_MAP_WRITE);
  gst_video_converter_frame(converter, &in, &out);
  gst_video_frame_unmap(&out);
  gst_video_frame_unmap(&in);
  gst_video_converter_free(converter);
  return frame;
}

template <typename PixelsOf>
Footage encode(Size size, const test::JpegOptions& options, const PixelsOf& pixels_of) {
  Footage footage;
  footage.caps = "image/jpeg,parsed=true,framerate=30/1,width=" + std::to_string(size.width) +
                 ",height=" + std::to_string(size.height);
  for (int i = 0; i < kFrames; ++i) {
    const test::Bytes& jpeg = footage.jpegs.emplace_back(test::encode_jpeg(pixels_of(i), options));
    footage.frames.emplace_back(gst_buffer_new_memdup(jpeg.data(), jpeg.size()));
  }
  return footage;
}

}  // namespace

double Footage::mean_bytes() const {
  double total = 0;
  for (const auto& frame : frames) {
    total += static_cast<double>(gst_buffer_get_size(frame.get()));
  }
  return total / static_cast<double>(frames.size());
}

Footage jpeg_footage(Size size, const test::JpegOptions& options) {
  return encode(size, options, [size](int index) {
    test::Pixels pixels{size, test::Bytes(info_of(size).size)};
    gst_buffer_extract(cut_frame(index, info_of(size)).get(), 0, pixels.samples.data(),
                       pixels.samples.size());
    return pixels;
  });
}

Footage flat_jpeg_footage(Size size) {
  return encode(size, {}, [size](int index) {
    return test::flat_pixels(size, static_cast<uint8_t>(10 * index));
  });
}

Footage raw_footage(Size size, GstVideoFormat format) {
  const GstVideoInfo info = info_of(size, format);
  Footage footage;
  footage.caps =
      Owned<gchar>(gst_caps_to_string(Owned<GstCaps>(gst_video_info_to_caps(&info)).get())).get();
  // The time depends on where the bytes lie and hardly on what they are, so copies will do.
  constexpr int kDifferent = 3;
  for (int i = 0; i < kFrames; ++i) {
    footage.frames.push_back(i < kDifferent ? cut_frame(i, info)
                                            : Owned<GstBuffer>(gst_buffer_copy_deep(
                                                  footage.frames[i % kDifferent].get())));
  }
  return footage;
}

}  // namespace ldoscene::benchmark
