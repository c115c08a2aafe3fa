// SPDX-License-Identifier: LGPL-2.1-or-later
// How much each block counts towards each part of the picture.
#pragma once

#include "descriptor/gist/block_table.h"

namespace ldoscene {

// Weights for the blocks of a plane: first those that tile it, row by row, and then, if it is
// staggered, those that lie across their corners. The weights of a part add up to one. Parts
// fade into their neighbours, so that a small movement changes the sums but little.
class Pooling {
 public:
  static constexpr int kStrips = 4;
  static constexpr int kCells = kStrips * kStrips;

  Pooling(Size tiles, bool staggered);

  Size tiles() const { return tiles_; }
  Size staggered() const { return staggered_; }
  int blocks() const { return weights_.blocks(); }

  TableRows whole() const { return weights_.rows(kWhole, 1); }
  TableRows strips() const { return weights_.rows(kFirstStrip, kStrips); }  // from the top
  TableRows cells() const { return weights_.rows(kFirstCell, kCells); }     // row by row
  // The tiles that have another to their right, and those that have another below.
  const float* with_right() const { return weights_[kWithRight]; }
  const float* with_lower() const { return weights_[kWithLower]; }

 private:
  enum Row {
    kWhole,
    kWithRight,
    kWithLower,
    kFirstStrip,
    kFirstCell = kFirstStrip + kStrips,
    kRows = kFirstCell + kCells,
  };

  // `x` and `y` give the block's centre, in blocks.
  void place(int block, float x, float y);

  Size tiles_;
  Size staggered_;
  BlockTable weights_;
};

}  // namespace ldoscene
