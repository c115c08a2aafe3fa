// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <mutex>

#include "learn/example.h"
#include "learn/parallel.h"

namespace ldoscene {

template <typename Job>
void parallel_for_with_progress(size_t count, const char* stage, const Progress& progress,
                                const Job& job) {
  std::mutex mutex;
  size_t done = 0;
  parallel_for(count, [&](size_t index, size_t worker) {
    job(index, worker);
    if (progress) {
      const std::lock_guard lock(mutex);
      progress(stage, ++done, count);
    }
  });
}

}  // namespace ldoscene
