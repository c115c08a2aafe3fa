// SPDX-License-Identifier: LGPL-2.1-or-later
// The gist as docs/models.md defines it, block by block and in double precision.
#pragma once

#include <vector>

#include "picture/picture.h"

namespace ldoscene::test {

std::vector<double> reference_gist(const Picture& picture);

}  // namespace ldoscene::test
