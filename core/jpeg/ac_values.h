// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 6 of the fast scan, where DC is not enough: the leading AC coefficients, one block a lane.
#pragma once

#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {

// `starts` is a row of a Plane, and has the start of each block; it is used up. Fills row k of
// `coefficients` with coefficient k of each block, from 1 on, and may overwrite row 0.
void decode_ac(const BitStream& stream, const ValueTables& tables, Position* starts,
               Plane<int16_t>& coefficients);

}  // namespace ldoscene::jpeg
