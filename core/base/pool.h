// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace ldoscene {

// Lends out working memory, the most recently used first. So many streams need only as much of it
// as there are threads at work at once, and find it in the cache.
template <typename T>
class Pool {
 public:
  struct GiveBack {
    Pool* pool;

    void operator()(T* item) const {
      const std::lock_guard lock(pool->mutex_);
      pool->idle_.emplace_back(item);  // never grows, since borrow() made the room
    }
  };

  // One for the process. It goes, with all that it holds, when its last holder does.
  static std::shared_ptr<Pool> shared() {
    static std::mutex mutex;
    static std::weak_ptr<Pool> existing;
    const std::lock_guard lock(mutex);
    auto pool = existing.lock();
    if (!pool) {
      existing = pool = std::make_shared<Pool>();
    }
    return pool;
  }

  std::unique_ptr<T, GiveBack> borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(idle_.capacity() + 1);
      return {new T, {this}};
    }
    std::unique_ptr<T, GiveBack> item(idle_.back().release(), {this});
    idle_.pop_back();
    return item;
  }

 private:
  std::mutex mutex_;  // guards idle_
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace ldoscene
