// SPDX-License-Identifier: LGPL-2.1-or-later
// A frame's own luma blocks: the codec's for a JPEG, computed for a raw frame.
#pragma once

#include "jpeg/decoder.h"
#include "picture/blocks.h"
#include "picture/colour.h"
#include "picture/reduce_raw.h"

namespace ldoscene {

// The regions are in the stored orientation.
class NativeBlocks {
 public:
  void read(jpeg::Decoder& decoder, const Region& region, Turn turn, BlockSink& sink);
  void read(const RawFrame& frame, const Region& region, Turn turn, BlockSink& sink);

 private:
  Plane<float> coefficients_;
  RawReducer reducer_;
  std::array<Plane<int16_t>, 3> means_;
  ColourPlanes rgb_;
  Plane<float> luma_;
  BlockTransform transform_;
};

}  // namespace ldoscene
