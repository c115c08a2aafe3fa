// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 3 of the fast scan: where blocks probably start.
//
// Each lane takes a segment, or else half of what another lane has left, and guesses that an MCU
// starts there. Huffman codes fall into step by themselves, so a wrong guess soon comes right.
#pragma once

#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {

// The starts of successive blocks, as one lane saw them. If one is true, so are those after it.
struct Trail {
  const Position* begin;
  const Position* end;
  int first_block;  // in the period of the tables
  Trail* next;      // further on in the same segment
};

class Survey {
 public:
  // Stops early on a stream with far more blocks than its header says.
  void run(const BitStream& stream, const CodeTables& tables);

  // May be null.
  const Trail* first_trail(size_t segment) const {
    return segment < segments_begun_ ? first_trails_.data()[segment] : nullptr;
  }

 private:
  class Dispatcher;

  Scratch<Position> positions_;
  Scratch<Trail> trails_;
  Scratch<Trail*> first_trails_;
  size_t segments_begun_ = 0;
};

}  // namespace ldoscene::jpeg
