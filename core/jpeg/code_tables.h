// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 2 of the fast scan: look-up tables for a frame's Huffman codes.
#pragma once

#include <vector>

#include "base/scratch.h"
#include "jpeg/skip_tables.h"

namespace ldoscene::jpeg {

// A symbol entry holds a Code: its length less one and its magnitude bits, in four bits each, and
// above them its advance. A DC entry is zero for bits that are no code.
struct AcSymbols {
  // Of the next 16 bits, the first kIndexBits are the index, unless all of them less this give a
  // larger one. So the long codes, which have the largest values, continue the table.
  int long_offset = 0;
  std::array<uint16_t, 2 * kTableSize + 1> entries{};
};

// Each distinct pair of Huffman tables in a frame makes a set of tables. A spare entry follows the
// last of each kind.
class CodeTables {
 public:
  // Builds those that the last frame did not have. False where Codes::list() is.
  bool update(const Header& header);

  const uint16_t* skips() const { return skips_.data(); }            // skip::kSetSize a set
  const uint16_t* dc_symbols() const { return dc_symbols_.data(); }  // kTableSize a set
  const AcSymbols& ac_symbols(int component) const {
    return ac_symbols_[set_of_component_[component]];
  }

  // The sets of successive blocks repeat with this period: that of the MCU, or one.
  int period() const { return period_; }
  int set_of_block(int block_in_period) const { return set_of_block_[block_in_period]; }

 private:
  bool build(int set, const HuffmanPair& pair);

  std::array<std::optional<HuffmanPair>, kMaxComponents> built_from_;
  Scratch<uint16_t> skips_;
  Scratch<uint16_t> dc_symbols_;
  std::vector<AcSymbols> ac_symbols_;
  std::array<int, kMaxComponents> set_of_component_{};
  std::array<int, kMaxBlocksInMcu> set_of_block_{};
  int period_ = 1;
};

}  // namespace ldoscene::jpeg
