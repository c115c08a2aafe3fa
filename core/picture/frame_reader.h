// SPDX-License-Identifier: LGPL-2.1-or-later
// The one way from a frame, JPEG or raw, to pictures and native blocks.
#pragma once

#include <memory>
#include <span>

#include "ldoscene/frame.h"
#include "picture/blocks.h"
#include "picture/picture.h"

namespace ldoscene {

// Serves one stream. Readers share their working memory, and once the frame sizes are steady they
// allocate nothing.
class FrameReader {
 public:
  FrameReader();
  ~FrameReader();
  FrameReader(FrameReader&&) noexcept;
  FrameReader& operator=(FrameReader&&) noexcept;

  // Fills each picture at its own size; no picture depends on which others are asked for.
  // `native`, if given, receives the frame's own whole luma blocks within the region: each turned
  // upright, but in stored order. The outputs have a meaning only when the status is kOk.
  Status read(const Frame& frame, std::span<Picture> pictures, BlockSink* native = nullptr);

  // Of the latest frame that was read: upright, and whole.
  Size frame_size() const;

  // Whether the latest frame was a JPEG that the fast scan took.
  bool used_fast_scan() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ldoscene
