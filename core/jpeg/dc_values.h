// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 5 of the fast scan: the DC coefficient of every block.
#pragma once

#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

namespace ldoscene::jpeg {

using DcPlanes = std::array<Plane<int16_t>, kMaxComponents>;

// Each plane covers whole MCUs. False if a block starts with no valid code.
bool decode_dc(const Header& header, const BitStream& stream, const CodeTables& tables,
               const Position* starts, DcPlanes& planes);

}  // namespace ldoscene::jpeg
