// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <functional>

namespace ldoscene {

// How many cores this process may use.
size_t worker_count();

// Calls `job` for each index below `count`, on all cores. `worker` is below worker_count(), and no
// two calls with the same one overlap. The first exception ends the loop and is thrown again.
// A loop inside a job runs on that job's thread alone.
void parallel_for(size_t count, const std::function<void(size_t index, size_t worker)>& job);

}  // namespace ldoscene
