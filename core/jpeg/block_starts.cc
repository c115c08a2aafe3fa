// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/block_starts.h"

#include <bit>
#include <cstring>

namespace ldoscene::jpeg {
namespace {

constexpr int kMostBitsAtOnce = 57;

uint64_t bits_at(const uint8_t* bytes, uint32_t position, int count) {
  uint64_t word = 0;
  std::memcpy(&word, bytes + position / 8, sizeof(word));
  word = std::endian::native == std::endian::little ? __builtin_bswap64(word) : word;
  return word << position % 8 >> (64 - count);
}

// Where the block ends.
Position skip_block(const uint8_t* bytes, const uint16_t* set, Position position) {
  uint16_t state = 0;
  for (const uint16_t* table = set;; table = set + (state >> skip::kTableShift) * kTableSize) {
    const uint16_t entry = table[bits_at(bytes, position, kIndexBits)];
    position += entry & skip::kCountMask;
    state += entry & ~skip::kCountMask;
    if (static_cast<int16_t>(state) >= skip::kEnded) {
      return position;
    }
  }
}

// A flat area repeats the bits of one period, so lanes that start out of step there stay so. The
// same bits make the same blocks, though. Returns how many starts follow `last` in this way.
int repeat_flat_blocks(const uint8_t* bytes, int period, int room, Position end, Position* last) {
  const int length = last[0] - last[-period];
  if (length > kMostBitsAtOnce) {
    return 0;
  }
  const uint64_t pattern = bits_at(bytes, last[-period], length);
  int count = 0;
  for (Position position = last[0];
       count + period <= room && position <= end && bits_at(bytes, position, length) == pattern;
       position += length) {
    count += period;
  }
  for (int i = 1; i <= period; ++i) {
    for (Position place = i, start = last[i - period]; place <= count; place += period) {
      last[place] = start += length;
    }
  }
  return count;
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
      if (++block == period) {
        block = 0;
        done +=
            repeat_flat_blocks(bytes, period, segment.blocks - done, segment.end, starts + done);
        position = starts[done];
      }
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
