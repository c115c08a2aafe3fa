// SPDX-License-Identifier: LGPL-2.1-or-later
// Stage 4 of the fast scan: where each block truly starts.
#pragma once

#include "jpeg/survey.h"

namespace ldoscene::jpeg {

// Follows each segment from its start: along a trail of the survey wherever one agrees, and block
// by block elsewhere, so no guess can change the result. `starts` needs room for one more than
// all the blocks. False if a segment ends before its last block does.
bool find_block_starts(const BitStream& stream, const CodeTables& tables, const Survey& survey,
                       Position* starts);

}  // namespace ldoscene::jpeg
