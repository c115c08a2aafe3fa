// SPDX-License-Identifier: LGPL-2.1-or-later
// Tables that pass over as many symbols as the next kIndexBits show, without their values.
#pragma once

#include "jpeg/huffman.h"

namespace ldoscene::jpeg::skip {

// A reader's state has 16 bits, and a look-up adds its entry to them. The low ones count the bits
// read. The high ones are the reader's place in its block, chosen so that their top three number
// the table for the next look-up:
//
//   place       table     the next symbol is
//   0           kFromDc   the DC
//   80 to 127   kSeveral  coefficient 1 to 48
//   128 to 142  kOne      49 to 63, where the block may end with no code to say so
//   143 to 255            none: the block has ended, and the place is to be cleared
//   321 to 383  kLong     the rest of a code that is too long for an index
inline constexpr int kCountBits = 7;
inline constexpr int kCountMask = (1 << kCountBits) - 1;
inline constexpr int kTableShift = 13;
inline constexpr int kPlaceOfAc = 79;  // plus the zigzag index
inline constexpr int kLastForSeveral = 48;
inline constexpr int kIntoLongCode = 241;
enum Table { kFromDc = 0, kSeveral = 1, kOne = 2, kLong = 5 };

// As a signed number, a state is at least this once its block has ended.
inline constexpr int kEnded = (kPlaceOfAc + kCoefficients) << kCountBits;

// The magnitude of an entry's last symbol may lie beyond the index.
inline constexpr int kMostBitsInEntry = kIndexBits + Codes::kMostMagnitudeBits;

inline constexpr int kSetBits = 16 - kTableShift + kIndexBits;
inline constexpr int kSetSize = 1 << kSetBits;  // entries in the tables of one Huffman pair

void build(const Codes& codes, uint16_t* set);

}  // namespace ldoscene::jpeg::skip
