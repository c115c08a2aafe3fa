// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace ldoscene {
namespace {

thread_local bool inside_job = false;

}  // namespace

size_t worker_count() {
  // Unlike hardware_concurrency(), this heeds taskset and a container's CPU set.
  static const size_t count = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }();
  return count;
}

void parallel_for(size_t count, const std::function<void(size_t index, size_t worker)>& job) {
  const size_t workers = inside_job ? 1 : std::min(count, worker_count());
  std::atomic<size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto work = [&](size_t worker) {
    const bool was_inside = std::exchange(inside_job, inside_job || workers > 1);
    try {
      for (size_t index = next++; index < count && !failed.test(); index = next++) {
        job(index, worker);
      }
    } catch (...) {
      if (!failed.test_and_set()) {
        failure = std::current_exception();
      }
    }
    inside_job = was_inside;
  };
  {
    std::vector<std::jthread> threads;
    for (size_t worker = 1; worker < workers; ++worker) {
      threads.emplace_back(work, worker);
    }
    work(0);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace ldoscene
