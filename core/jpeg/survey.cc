// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/survey.h"

#include <bit>
#include <utility>

#include "jpeg/lanes.h"

namespace ldoscene::jpeg {
namespace {

// How far a lane goes past its share, to meet the next one after that has fallen into step.
constexpr Position kOverlap = 1536;
constexpr Position kLeastWorthSharing = 2 * kOverlap;

// With fewer lanes at work, what is left costs less block by block.
constexpr int kFewestWorthRunning = 12;

// Lanes write to pages from one pool, since no share's count of blocks is known beforehand. The
// first page takes what idle lanes write.
constexpr int kPageSize = 256;

// Half as many again as there are blocks, for the overlaps, and some for each lane's last steps.
int pages_for(std::span<const Segment> segments) {
  int64_t positions = 0;
  for (const Segment& segment : segments) {
    positions += segment.blocks * 3 / 2 + Lanes::kSteps / 2;
  }
  return static_cast<int>(positions / kPageSize) + 2 * Lanes::kCount;
}

}  // namespace

// Keeps the lanes in work for one frame.
class Survey::Dispatcher {
 public:
  Dispatcher(Survey& survey, const BitStream& stream, const CodeTables& tables, int pages)
      : lanes_(stream, tables, survey.positions_.reserve(static_cast<size_t>(pages) * kPageSize)),
        survey_(survey),
        segments_(stream.segments()),
        period_(tables.period()),
        pool_size_(pages * kPageSize) {
    const size_t trails = size_t{4} * pages + segments_.size();
    next_trail_ = survey.trails_.reserve(trails);
    trails_end_ = next_trail_ + trails;
    survey.first_trails_.reserve(segments_.size());
    survey.segments_begun_ = 0;
  }

  void run() {
    for (LaneSet waiting = ~LaneSet{0};; waiting = lanes_.advance()) {
      for (; waiting != 0; waiting &= waiting - 1) {
        attend(std::countr_zero(waiting));
      }
      if (busy_ < kFewestWorthRunning) {
        break;
      }
    }
    for (int lane = 0; lane < Lanes::kCount; ++lane) {
      end_trail(lane);
    }
  }

 private:
  // For a lane that has finished its share or its page, or is idle.
  void attend(int lane) {
    if (Trail* trail = end_trail(lane)) {
      if (lanes_.positions[lane] < lanes_.stops[lane]) {
        const auto block = static_cast<int>(trail->first_block + (trail->end - trail->begin) - 1);
        if (begin_trail(lane, trail->end[-1], block % period_, trail->next)) {
          return;
        }
      }
      lanes_.share_ends[lane] = 0;
      --busy_;
    }
    if (work_is_left_ && (take_segment(lane) || take_half_of_another(lane))) {
      ++busy_;
      return;
    }
    // A lane cannot stop, so an idle one reads from the start until the first page is full.
    work_is_left_ = false;
    lanes_.start(lane, 0);
    lanes_.stops[lane] = segments_.back().end;
    give_page(lane, 0);
  }

  bool take_segment(int lane) {
    const size_t index = survey_.segments_begun_;
    if (index == segments_.size()) {
      return false;
    }
    const Segment& segment = segments_[index];
    Trail*& link = survey_.first_trails_.data()[index] = nullptr;
    ++survey_.segments_begun_;
    return begin_share(lane, segment.begin, segment.end, segment.end, link);
  }

  bool take_half_of_another(int lane) {
    const int other = lanes_.busiest();
    const Position end = lanes_.share_ends[other];
    const Position left = end - lanes_.positions[other];
    const Position middle = end - left / 2;
    if (left < kLeastWorthSharing ||
        !begin_share(lane, middle, end, lanes_.stops[other], open_trails_[other]->next)) {
      return false;
    }
    lanes_.share_ends[other] = middle;
    lanes_.stops[other] = std::min(lanes_.stops[other], middle + kOverlap);
    return true;
  }

  bool begin_share(int lane, Position begin, Position end, Position stop, Trail*& link) {
    if (!begin_trail(lane, begin, 0, link)) {
      return false;
    }
    lanes_.start(lane, begin);
    lanes_.share_ends[lane] = end;
    lanes_.stops[lane] = stop;
    return true;
  }

  // Puts a new trail in at `link`. False when the memory is used up.
  bool begin_trail(int lane, Position first, int first_block, Trail*& link) {
    const bool needs_page = lanes_.out[lane] >= lanes_.out_limits[lane];
    if (next_trail_ == trails_end_ || (needs_page && next_page_ == pool_size_)) {
      return false;
    }
    if (needs_page) {
      give_page(lane, std::exchange(next_page_, next_page_ + kPageSize));
    }
    Position* begin = lanes_.pool + lanes_.out[lane]++;
    *begin = first;
    *next_trail_ = {begin, begin + 1, first_block, link};
    link = open_trails_[lane] = next_trail_++;
    return true;
  }

  // Null for an idle lane.
  Trail* end_trail(int lane) {
    Trail* trail = std::exchange(open_trails_[lane], nullptr);
    if (trail != nullptr) {
      trail->end = lanes_.pool + lanes_.out[lane];
    }
    return trail;
  }

  void give_page(int lane, int start) {
    lanes_.out[lane] = start;
    lanes_.out_limits[lane] = start + kPageSize - Lanes::kSteps;
  }

  Lanes lanes_;
  Survey& survey_;
  const std::span<const Segment> segments_;
  const int period_;
  const int pool_size_;
  int next_page_ = kPageSize;
  Trail* next_trail_ = nullptr;
  Trail* trails_end_ = nullptr;
  std::array<Trail*, Lanes::kCount> open_trails_{};
  int busy_ = 0;
  bool work_is_left_ = true;
};

void Survey::run(const BitStream& stream, const CodeTables& tables) {
  Dispatcher(*this, stream, tables, pages_for(stream.segments())).run();
}

}  // namespace ldoscene::jpeg
