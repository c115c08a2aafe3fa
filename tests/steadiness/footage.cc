// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/footage.h"

#include <gst/app/gstappsink.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "plugin/mapped_frame.h"

namespace ldoscene::test {
namespace {

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, '\t');) {
    cells.push_back(cell);
  }
  return cells;
}

void run(const std::filesystem::path& path, const std::string& filters, double seconds,
         const std::function<void(const Frame&, double)>& take) {
  gst_init(nullptr, nullptr);
  const std::string description =
      "filesrc name=file ! decodebin ! " + filters + " ! appsink name=out sync=false max-buffers=4";
  const Owned<GstElement> pipeline(gst_parse_launch(description.c_str(), nullptr));
  const Owned<GstElement> file(gst_bin_get_by_name(GST_BIN(pipeline.get()), "file"));
  const Owned<GstElement> out(gst_bin_get_by_name(GST_BIN(pipeline.get()), "out"));
  g_object_set(file.get(), "location", path.c_str(), nullptr);
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  std::optional<GstClockTime> start;
  while (const Owned<GstSample> sample{
      gst_app_sink_try_pull_sample(GST_APP_SINK(out.get()), 120 * GST_SECOND)}) {
    GstBuffer* buffer = gst_sample_get_buffer(sample.get());
    start = start.value_or(GST_BUFFER_PTS(buffer));
    const double second = static_cast<double>(GST_BUFFER_PTS(buffer) - *start) / GST_SECOND;
    if (second >= seconds) {
      break;
    }
    take(MappedFrame(buffer, StreamFormat(gst_sample_get_caps(sample.get()))).frame(), second);
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  if (!start) {
    throw Error("cannot decode " + path.string());
  }
}

}  // namespace

std::vector<Row> read_table(const std::filesystem::path& name) {
  std::vector<Row> rows;
  std::ifstream file(data_folder().empty() ? "" : data_folder() / name);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> columns = cells_of(line);
  while (std::getline(file, line)) {
    std::vector<std::string> cells = cells_of(line);
    cells.resize(columns.size());
    Row& row = rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) {
      row[columns[i]] = cells[i];
    }
  }
  return rows;
}

std::vector<Clip> labelled_clips() {
  std::vector<Clip> clips;
  for (const Row& row : read_table("clips/labels.tsv")) {
    const std::filesystem::path path = data_folder() / "clips" / row.at("path");
    clips.push_back({path.stem(), path, row});
  }
  return clips;
}

std::vector<Clip> fixed_clips() {
  std::vector<Clip> clips = labelled_clips();
  std::erase_if(clips, [](const Clip& clip) { return clip.labels.at("fixed") != "yes"; });
  for (const std::string name : {"vtest", "tree"}) {
    clips.push_back({name, kOpenCvSamples / (name + ".avi"), {}});
  }
  return clips;
}

Clip clip_named(const std::string& name) {
  for (const Clip& clip : labelled_clips()) {
    if (clip.name == name) {
      return clip;
    }
  }
  throw Error("the data folder lacks the clip " + name);
}

void decode(const std::filesystem::path& path, double seconds,
            const std::function<void(const Frame&, double)>& take) {
  run(path, "video/x-raw", seconds, take);
}

std::vector<Pixels> load_frames(const std::filesystem::path& path, Size size, int rate,
                                double seconds) {
  const std::string thinning =
      path.extension() == ".jpg"
          ? ""
          : "videorate ! video/x-raw,framerate=" + std::to_string(rate) + "/1 ! ";
  const std::string filters = thinning +
                              "videoconvertscale method=bilinear2 add-borders=false ! "
                              "video/x-raw,format=v308,width=" +
                              std::to_string(size.width) + ",height=" + std::to_string(size.height);
  std::vector<Pixels> frames;
  run(path, filters, seconds, [&](const Frame& frame, double) {
    const Component& packed = std::get<RawFrame>(frame.data).components[0];
    Pixels& pixels = frames.emplace_back(flat_pixels(size, 0));
    for (int y = 0; y < size.height; ++y) {
      std::copy_n(packed.data + y * packed.row_stride, 3 * size.width, pixels.at(0, y));
    }
  });
  return frames;
}

void note_change(const Scene& scene, std::string& labels) {
  if (scene.changed) {
    labels += labels.empty() ? "" : " ";
    labels += scene.label_name(scene.label);
  }
}

size_t to_and_fro(size_t number, size_t count) {
  const size_t place = number % (2 * count);
  return place < count ? place : 2 * count - 1 - place;
}

}  // namespace ldoscene::test
