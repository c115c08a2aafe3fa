// SPDX-License-Identifier: LGPL-2.1-or-later
// What the view model keeps of a picture: the orientation and the energies of each block.
#pragma once

#include <array>

#include "picture/blocks.h"

namespace ldoscene {

struct Look {
  // The default models' picture, so that nothing more of the frame has to be read.
  static constexpr Size kPicture{256, 128};
  // Left out above and below, where clocks and captions stay sharp whatever befalls the lens.
  static constexpr int kCaptionRows = 2;
  static constexpr int kColumns = kPicture.width / kBlockSize;
  static constexpr int kRows = kPicture.height / kBlockSize - 2 * kCaptionRows;
  static constexpr int kBlocks = kColumns * kRows;

  // A field has two numbers a block. Zeros lie between and around its rows, so that shifting it
  // by up to kReach blocks is only an offset.
  static constexpr int kReach = 2;
  static constexpr int kFieldStride = 2 * (kColumns + kReach);
  static constexpr int kFieldMargin = kReach * kFieldStride + 2 * kReach;
  static constexpr int kFieldLength = kRows * kFieldStride;
  using Field = std::array<float, kFieldMargin + kFieldLength + kFieldMargin>;
  using Blocks = std::array<float, kBlocks>;

  // The cosine and sine of twice the edge's angle, longer where it is clearer, less their means.
  // Neither the gain, nor the sign of the contrast, nor a gradient of light changes it.
  Field orientations{};
  Blocks brightness{};
  Blocks structure{};  // log2 of the energy at middle frequencies
  Blocks detail{};     // log2 of the energy at high frequencies, less the noise
  float mean_brightness = 0;
  float colour = 0;           // the mean distance of the chroma from grey
  float least_structure = 0;  // a block with more than this stands out from the noise
};

// `picture` has the size Look::kPicture.
void take_look(const Picture& picture, BlockTransform& transform, Look& look);

// Each moves `usual` towards `now` by a share of the way.
void blend(const Look::Field& now, float share, Look::Field& usual);
void blend(const Look& now, float share, Look& usual);

}  // namespace ldoscene
