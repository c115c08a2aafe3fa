// SPDX-License-Identifier: LGPL-2.1-or-later
// The inner loop of the fast scan: many independent readers skip from block to block in step.
#pragma once

#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {

// A set of lanes, one a bit.
using LaneSet = uint64_t;

struct Lanes {
  static constexpr int kCount = 64;
  static constexpr int kSteps = 16;  // look-ups in one advance()
  static_assert(kSteps * skip::kMostBitsInEntry / 8 + 8 <= BitStream::kPaddingBytes);

  Lanes(const BitStream& stream, const CodeTables& tables, Position* output);

  // Lets a lane take `position` for the start of an MCU.
  void start(int lane, Position position) {
    positions[lane] = position;
    states[lane] = 0;
    upcoming_sets[lane] = all_sets;
  }

  // Each lane appends the end of every block that it passes to `pool` at its `out`, where there
  // must be room for kSteps. Returns the lanes that have reached their stop or their `out_limit`.
  LaneSet advance();

  // The lane that is furthest from the end of its share, give or take kCount bits.
  int busiest() const;

  using Values = std::array<int32_t, kCount>;
  alignas(64) Values positions{};
  Values states{};  // of skip_tables.h, in the high half
  // The table set of each block left in the period, in two bits from the lowest up, and then a one.
  Values upcoming_sets{};
  Values share_ends{};
  Values stops{};
  Values out{};
  Values out_limits{};

  const uint8_t* const bytes;
  const uint16_t* const skips;
  const int32_t all_sets;
  Position* const pool;
};

}  // namespace ldoscene::jpeg
