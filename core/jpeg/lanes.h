// SPDX-License-Identifier: LGPL-2.1-or-later
// The inner loop of the fast scan: many independent readers skip from block to block in step.
#pragma once

#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {

class Lanes {
 public:
  static constexpr int kCount = 64;
  static constexpr int kSteps = 16;  // look-ups in one advance()
  static_assert(kSteps * kMostBitsInEntry / 8 + 8 <= BitStream::kPaddingBytes);

  Lanes(const BitStream& stream, const CodeTables& tables);

  // Lets a lane take `position` for the start of an MCU.
  void start(int lane, Position position) {
    positions[lane] = position;
    states[lane] = 0;
    upcoming_sets[lane] = all_sets;
  }

  // Each lane appends the end of every block that it passes at its `out`, where there must be
  // room for kSteps positions.
  void advance();

  alignas(64) std::array<Position, kCount> positions{};
  alignas(64) std::array<int32_t, kCount> states{};
  // The table set of each block left in the period, in two bits from the lowest up, and then a one.
  alignas(64) std::array<int32_t, kCount> upcoming_sets{};
  std::array<Position*, kCount> out{};

  const uint8_t* const bytes;
  const uint16_t* const skips;
  const int32_t all_sets;
};

}  // namespace ldoscene::jpeg
