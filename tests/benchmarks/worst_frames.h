// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "support/data.h"

namespace ldoscene::benchmark {

// JPEGs of up to 1 MiB that are made to cost as much as the limits allow, each with its name.
std::vector<std::pair<std::string, test::Bytes>> worst_frames();

}  // namespace ldoscene::benchmark
