// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 2 of the fast scan: Huffman codes as tables that the next 12 bits index.
#pragma once

#include <vector>

#include "jpeg/header.h"

namespace ldoscene::jpeg {

inline constexpr int kIndexBits = 12;
inline constexpr int kTableSize = 1 << kIndexBits;

// A reader's state in a block is the zigzag index of its next coefficient. An entry's high byte is
// added to it modulo 256, and the sum may have one of these bits.
inline constexpr int kBlockEnded = 64;
inline constexpr int kInLongCode = 128;  // the first bits of a code too long for an index are read

// A skip entry passes over as many symbols as its index shows. Its low byte is their bits, of
// which the last magnitude may lie beyond the index. The state picks the table:
enum SkipTable {
  kFromDc,      // 0
  kSeveral,     // up to kLastForSeveral
  kOneSymbol,   // nearer the end, where a block may stop without a code that says so
  kRestOfLong,  // kInLongCode
  kSkipTables,
};
inline constexpr int kLastForSeveral = 48;
inline constexpr int kMostBitsInEntry = kIndexBits + 15;

constexpr int skip_table_for(int state) {
  return int{state > 0} + int{state > kLastForSeveral} + int{state >= kInLongCode};
}

// A DC entry decodes a difference as (bits >> shift) + bias, modulo 2^16.
struct DcEntry {
  uint8_t shift = 0;  // of 64 bits, to leave the code and its magnitude; 0 if there is no code
  uint16_t bias = 0;
};

// What differs between components whose Huffman tables do.
struct ValueTables {
  std::array<DcEntry, kTableSize> dc{};
  // One symbol an entry: the code's bits, and above them in the low byte the magnitude's. The
  // second half serves kInLongCode.
  std::array<uint16_t, 2 * kTableSize> ac{};
};

class CodeTables {
 public:
  // Builds the tables unless the last frame had the same. False for tables that are invalid, or so
  // unusual that they are left to libjpeg-turbo.
  bool update(const Header& header);

  // Each distinct pair of Huffman tables makes a set: kSkipTables skip tables in a row.
  const uint16_t* skips() const { return skips_.data(); }
  const ValueTables& values(int component) const { return values_[set_of_component_[component]]; }

  // The sets of successive blocks repeat with this period: that of the MCU, or one.
  int period() const { return period_; }
  int set_of_block(int block_in_period) const { return set_of_block_[block_in_period]; }

 private:
  std::array<std::optional<HuffmanPair>, kMaxComponents> built_from_;
  std::vector<uint16_t> skips_;
  std::vector<ValueTables> values_;
  std::array<int, kMaxComponents> set_of_component_{};
  std::array<int, kMaxBlocksInMcu> set_of_block_{};
  int period_ = 1;
};

}  // namespace ldoscene::jpeg
