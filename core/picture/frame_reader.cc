// SPDX-License-Identifier: LGPL-2.1-or-later
#include "picture/frame_reader.h"

#include <algorithm>
#include <vector>

#include "base/pool.h"
#include "jpeg/decoder.h"
#include "picture/colour.h"
#include "picture/native_blocks.h"
#include "picture/reduce_jpeg.h"
#include "picture/reduce_raw.h"
#include "picture/resample.h"

namespace ldoscene {
namespace {

using jpeg::Colour;
using jpeg::kMaxComponents;

// Where one chroma sample of the picture stands for 32 rows or more, a quarter of them is plenty.
constexpr int kPlentyOfChromaRows = 32;
constexpr int kSparseRowStep = 4;

// What JPEG and raw frames have in common.
struct Layout {
  Size size;
  Colour colour = Colour::kGrey;
  int component_count = 0;
  std::array<Size, kMaxComponents> samples{};
  Turn turn;
  Region region;  // in the stored orientation

  bool is_chroma(int component) const { return colour == Colour::kYCbCr && component > 0; }
};

// The work on one picture, by component.
struct Draft {
  std::array<Cells, kMaxComponents> cells{};
  std::array<Plane<int16_t>, kMaxComponents> means;
  int chroma_row_step = 1;
};

// Their weights depend on the frame's size, so each stream keeps its own, for each picture.
using Resamplers = std::array<Resampler, kMaxComponents>;

Layout layout_of(const Frame& frame, const jpeg::Header& header) {
  const Turn turn(frame.orientation.value_or(header.orientation));
  Layout layout{header.size, header.colour, header.component_count,
                {},          turn,          turn.stored(frame.region)};
  for (int c = 0; c < layout.component_count; ++c) {
    layout.samples[c] = header.components[c].samples;
  }
  return layout;
}

Layout layout_of(const Frame& frame, const RawFrame& raw) {
  const Turn turn(frame.orientation.value_or(Orientation::kUpright));
  Layout layout{{raw.width, raw.height}, Colour::kGrey, 1, {}, turn, turn.stored(frame.region)};
  if (raw.colour_model != ColourModel::kGrey) {
    layout.colour = raw.colour_model == ColourModel::kRgb ? Colour::kRgb : Colour::kYCbCr;
    layout.component_count = 3;
  }
  for (int c = 0; c < layout.component_count; ++c) {
    layout.samples[c] = sample_count(raw, raw.components[c]);
  }
  return layout;
}

// All that is needed only while a frame is read.
struct Workspace {
  jpeg::Decoder decoder;
  std::vector<Draft> spare_drafts;
  std::span<Draft> drafts;  // those in use, one a picture
  JpegReducer jpeg_reducer;
  RawReducer raw_reducer;
  Resampler::Scratch scratch;
  ColourPlanes colour_planes;
  NativeBlocks native_blocks;

  template <typename Source>
  void read(Source& source, const Layout& layout, std::span<Resamplers> resamplers,
            std::span<Picture> pictures, BlockSink* native) {
    spare_drafts.resize(std::max(spare_drafts.size(), pictures.size()));
    drafts = std::span(spare_drafts).first(pictures.size());
    for (size_t i = 0; i < pictures.size(); ++i) {
      plan(layout, pictures[i], drafts[i]);
    }
    reduce(source, layout);
    for (size_t i = 0; i < pictures.size(); ++i) {
      finish(layout, drafts[i], resamplers[i], pictures[i]);
    }
    if (native != nullptr) {
      native_blocks.read(source, layout.region, layout.turn, *native);
    }
  }

  static void plan(const Layout& layout, const Picture& picture, Draft& draft) {
    for (int c = 0; c < layout.component_count; ++c) {
      const Size target = (layout.is_chroma(c) ? picture.cb : picture.luma).size();
      draft.cells[c] = plan_cells(layout.samples[c], layout.region, layout.turn.stored(target));
      draft.means[c].resize(draft.cells[c].size());
    }
    const CellAxis& rows = draft.cells[1].y;
    const int plenty = kPlentyOfChromaRows * layout.turn.stored(picture.cb.size()).height;
    draft.chroma_row_step = rows.count * rows.cell_size >= plenty ? kSparseRowStep : 1;
  }

  // Each row of blocks is decoded once, as far as the most demanding picture needs.
  void reduce(jpeg::Decoder& source, const Layout& layout) {
    for (int c = 0; c < layout.component_count; ++c) {
      const jpeg::ComponentHeader& component = source.header().components[c];
      for (int y = 0; y < component.blocks.height; ++y) {
        int count = 0;
        for (const Draft& draft : drafts) {
          count = std::max(count, JpegReducer::coefficients_needed(draft.cells[c], y));
        }
        if (count == 0) {
          continue;
        }
        const Plane<int16_t>& coefficients = source.read_row(c, y, count);
        for (Draft& draft : drafts) {
          if (JpegReducer::coefficients_needed(draft.cells[c], y) > 0) {
            jpeg_reducer.add_row(coefficients, component, draft.cells[c], y, draft.means[c]);
          }
        }
      }
    }
  }

  void reduce(const RawFrame& source, const Layout& layout) {
    const std::span components(source.components);
    for (Draft& draft : drafts) {
      raw_reducer.run(components.first(layout.colour == Colour::kRgb ? 3 : 1), draft.cells[0], 1,
                      draft.means);
      if (layout.colour == Colour::kYCbCr) {
        raw_reducer.run(components.subspan(1), draft.cells[1], draft.chroma_row_step,
                        std::span(draft.means).subspan(1));
      }
    }
  }

  void finish(const Layout& layout, const Draft& draft, Resamplers& resamplers, Picture& picture) {
    const auto resample = [&](int c, Plane<float>& out) {
      const float black = layout.is_chroma(c) ? -kMidLevel : 0;
      resamplers[c].run(draft.means[c], layout.turn, black, out, scratch);
    };
    if (layout.colour == Colour::kYCbCr) {
      resample(0, picture.luma);
      resample(1, picture.cb);
      resample(2, picture.cr);
    } else if (layout.colour == Colour::kGrey) {
      resample(0, picture.luma);
      for (int y = 0; y < picture.cb.height(); ++y) {
        std::fill_n(picture.cb.row(y), picture.cb.width(), 0.0F);
        std::fill_n(picture.cr.row(y), picture.cr.width(), 0.0F);
      }
    } else {
      for (int c = 0; c < layout.component_count; ++c) {
        colour_planes[c].resize(picture.luma.size());
        resample(c, colour_planes[c]);
      }
      if (layout.colour != Colour::kRgb) {
        inks_to_rgb(layout.colour, colour_planes);
      }
      rgb_to_picture(colour_planes, picture);
    }
  }
};

}  // namespace

struct FrameReader::State {
  std::shared_ptr<Pool<Workspace>> workspaces = Pool<Workspace>::shared();
  std::vector<Resamplers> resamplers;
  bool used_fast_scan = false;
  Size frame_size;
};

FrameReader::FrameReader() : state_(std::make_unique<State>()) {}
FrameReader::~FrameReader() = default;
FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;

Status FrameReader::read(const Frame& frame, std::span<Picture> pictures, BlockSink* native) {
  State& state = *state_;
  state.used_fast_scan = false;
  state.resamplers.resize(pictures.size());
  const auto workspace = state.workspaces->borrow();
  const auto read_from = [&](auto& source, const Layout& layout) {
    state.frame_size = layout.turn.stored(layout.size);  // swapping sides undoes itself
    workspace->read(source, layout, state.resamplers, pictures, native);
    return Status::kOk;
  };
  if (const auto* raw = std::get_if<RawFrame>(&frame.data)) {
    return is_readable(*raw) ? read_from(*raw, layout_of(frame, *raw)) : Status::kUnsupported;
  }
  jpeg::Decoder& decoder = workspace->decoder;
  const Status status = decoder.open(std::get<JpegFrame>(frame.data).bytes);
  if (status != Status::kOk) {
    return status;
  }
  state.used_fast_scan = decoder.used_fast_scan();
  return read_from(decoder, layout_of(frame, decoder.header()));
}

Size FrameReader::frame_size() const { return state_->frame_size; }

bool FrameReader::used_fast_scan() const { return state_->used_fast_scan; }

}  // namespace ldoscene
