// SPDX-License-Identifier: LGPL-2.1-or-later
// The means of cells, from a JPEG's lowest coefficients: n cells along a side of a block take the
// first n frequencies on that axis.
#pragma once

#include "jpeg/header.h"
#include "picture/cells.h"

namespace ldoscene {

class JpegReducer {
 public:
  // How many leading coefficients, in zigzag order, a row of blocks must give; 0 outside the cells.
  static int coefficients_needed(const Cells& cells, int block_row);

  // Writes the rows of `means`, which has the size of `cells`, that lie in this row of blocks.
  void add_row(const Plane<int16_t>& coefficients, const jpeg::ComponentHeader& component,
               const Cells& cells, int block_row, Plane<int16_t>& means);

 private:
  Plane<int16_t> work_;
  Plane<int16_t> line_;
};

}  // namespace ldoscene
