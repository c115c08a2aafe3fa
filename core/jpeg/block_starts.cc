// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/block_starts.h"

#include <bit>
#include <cstring>

namespace ldoscene::jpeg {
namespace {

size_t index_at(const uint8_t* bytes, uint32_t position) {
  uint32_t word = 0;
  std::memcpy(&word, bytes + position / 8, sizeof(word));
  word = std::endian::native == std::endian::little ? __builtin_bswap32(word) : word;
  return word << position % 8 >> (32 - kIndexBits);
}

// Where the block ends.
Position skip_block(const uint8_t* bytes, const uint16_t* set, Position position) {
  uint16_t state = 0;
  for (const uint16_t* table = set;; table = set + (state >> skip::kTableShift) * kTableSize) {
    const uint16_t entry = table[index_at(bytes, position)];
    position += entry & skip::kCountMask;
    state += entry & ~skip::kCountMask;
    if (static_cast<int16_t>(state) >= skip::kEnded) {
      return position;
    }
  }
}

// Walks along the trails of one segment.
class TrailCursor {
 public:
  explicit TrailCursor(const Trail* first) { enter(first); }

  // The starts that follow, if a trail has this block starting at `position`. Positions only grow.
  std::span<const Position> starts_after(Position position, int block, int period) {
    while (trail_ != nullptr && trail_->end[-1] <= position) {
      enter(trail_->next);
    }
    if (trail_ == nullptr) {
      return {};
    }
    while (*place_ < position) {
      ++place_;
    }
    if (*place_ != position ||
        (trail_->first_block + static_cast<int>(place_ - trail_->begin)) % period != block) {
      return {};
    }
    return {place_ + 1, trail_->end};
  }

 private:
  void enter(const Trail* trail) {
    trail_ = trail;
    place_ = trail != nullptr ? trail->begin : nullptr;
  }

  const Trail* trail_ = nullptr;
  const Position* place_ = nullptr;
};

bool follow_segment(const uint8_t* bytes, const CodeTables& tables, const Segment& segment,
                    TrailCursor trails, Position* starts) {
  const int period = tables.period();
  Position position = starts[0] = segment.begin;
  int block = 0;  // in the period
  for (int done = 0; done < segment.blocks && position <= segment.end;) {
    const auto known = trails.starts_after(position, block, period);
    if (known.empty()) {
      const uint16_t* set = tables.skips() + tables.set_of_block(block) * skip::kSetSize;
      position = starts[++done] = skip_block(bytes, set, position);
      block = block + 1 == period ? 0 : block + 1;
    } else {
      const int count = std::min(static_cast<int>(known.size()), segment.blocks - done);
      std::copy_n(known.data(), count, starts + done + 1);
      done += count;
      position = known[count - 1];
      block = done % period;
    }
  }
  return position <= segment.end;
}

}  // namespace

bool find_block_starts(const BitStream& stream, const CodeTables& tables, const Survey& survey,
                       Position* starts) {
  size_t index = 0;
  for (const Segment& segment : stream.segments()) {
    if (!follow_segment(stream.bytes(), tables, segment, TrailCursor(survey.first_trail(index++)),
                        starts)) {
      return false;
    }
    starts += segment.blocks;
  }
  return true;
}

}  // namespace ldoscene::jpeg
