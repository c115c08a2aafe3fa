// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/survey.h"

#include "jpeg/lanes.h"

namespace ldoscene::jpeg {
namespace {

// How far a lane goes past its share, to meet the next one after that has fallen into step.
constexpr Position kOverlap = 1024;
constexpr Position kLeastWorthSharing = 2048;

// Lanes write to pages from one pool, since no share's count of blocks is known beforehand.
constexpr size_t kPageSize = 256;
constexpr ptrdiff_t kRoomToAdvance = Lanes::kSteps;

}  // namespace

// Keeps the lanes in work for one frame.
class Survey::Dispatcher {
 public:
  Dispatcher(Survey& survey, const BitStream& stream, const CodeTables& tables)
      : lanes_(stream, tables),
        survey_(survey),
        segments_(stream.segments()),
        period_(tables.period()) {
    size_t expected = 0;
    for (const Segment& segment : segments_) {
      expected += 2 * static_cast<size_t>(segment.blocks) + Lanes::kSteps;
    }
    const size_t pages = expected / kPageSize + size_t{4} * Lanes::kCount;
    next_page_ = survey.positions_.reserve(pages * kPageSize);
    pages_end_ = next_page_ + pages * kPageSize;
    const size_t trails = 4 * pages + segments_.size();
    next_trail_ = survey.trails_.reserve(trails);
    trails_end_ = next_trail_ + trails;
    survey.first_trails_.reserve(segments_.size());
    survey.segments_begun_ = 0;
  }

  void run() {
    do {
      for (int lane = 0; lane < Lanes::kCount; ++lane) {
        if (lanes_.positions[lane] >= jobs_[lane].stop ||
            lanes_.out[lane] > jobs_[lane].last_with_room) {
          attend(lane);
        }
      }
      if (busy_ > 0) {
        lanes_.advance();
      }
    } while (busy_ > 0);
  }

 private:
  struct Job {
    Trail* trail = nullptr;  // null while the lane is idle
    Position share_end = 0;
    Position stop = 0;
    Position* last_with_room = nullptr;
  };

  // For a lane that has finished its job or its page.
  void attend(int lane) {
    Job& job = jobs_[lane];
    if (job.trail != nullptr) {
      Trail& trail = *job.trail;
      trail.end = lanes_.out[lane];
      if (lanes_.positions[lane] < job.stop) {
        const auto block = static_cast<int>(trail.first_block + trail.end - trail.begin - 1);
        if (begin_trail(lane, trail.end[-1], block % period_, trail.next)) {
          return;
        }
      }
      job.trail = nullptr;
      job.share_end = 0;
      --busy_;
    }
    if (work_is_left_ && (take_segment(lane) || take_half_of_another(lane))) {
      ++busy_;
      return;
    }
    // An idle lane cannot stop, so it reads the first bits again and again.
    work_is_left_ = false;
    job.stop = 0;
    lanes_.start(lane, 0);
    lanes_.out[lane] = discarded_.data();
  }

  bool take_segment(int lane) {
    const size_t index = survey_.segments_begun_;
    if (index == segments_.size()) {
      return false;
    }
    const Segment& segment = segments_[index];
    Trail*& link = survey_.first_trails_.data()[index] = nullptr;
    ++survey_.segments_begun_;
    return begin_job(lane, segment.begin, segment.end, segment.end, link);
  }

  bool take_half_of_another(int lane) {
    int busiest = 0;
    Position most = 0;
    for (int other = 0; other < Lanes::kCount; ++other) {
      const Position left = jobs_[other].share_end - lanes_.positions[other];
      busiest = left > most ? other : busiest;
      most = std::max(left, most);
    }
    Job& other = jobs_[busiest];
    const Position middle = other.share_end - most / 2;
    if (most < kLeastWorthSharing ||
        !begin_job(lane, middle, other.share_end, other.stop, other.trail->next)) {
      return false;
    }
    other.share_end = middle;
    other.stop = std::min(other.stop, middle + kOverlap);
    return true;
  }

  bool begin_job(int lane, Position begin, Position share_end, Position stop, Trail*& link) {
    if (!begin_trail(lane, begin, 0, link)) {
      return false;
    }
    lanes_.start(lane, begin);
    jobs_[lane].share_end = share_end;
    jobs_[lane].stop = stop;
    return true;
  }

  // Puts a new trail in at `link`. False when the memory is used up.
  bool begin_trail(int lane, Position first, int first_block, Trail*& link) {
    Job& job = jobs_[lane];
    Position*& out = lanes_.out[lane];
    if (next_trail_ == trails_end_) {
      return false;
    }
    if (out == nullptr || out >= job.last_with_room) {
      if (next_page_ == pages_end_) {
        return false;
      }
      out = next_page_;
      next_page_ += kPageSize;
      job.last_with_room = next_page_ - kRoomToAdvance;
    }
    *next_trail_ = {out, out, first_block, link};
    link = job.trail = next_trail_++;
    *out++ = first;
    return true;
  }

  Lanes lanes_;
  Survey& survey_;
  const std::span<const Segment> segments_;
  const int period_;
  std::array<Job, Lanes::kCount> jobs_{};
  int busy_ = 0;
  bool work_is_left_ = true;
  Position* next_page_ = nullptr;
  Position* pages_end_ = nullptr;
  Trail* next_trail_ = nullptr;
  Trail* trails_end_ = nullptr;
  std::array<Position, Lanes::kSteps> discarded_{};
};

void Survey::run(const BitStream& stream, const CodeTables& tables) {
  Dispatcher(*this, stream, tables).run();
}

}  // namespace ldoscene::jpeg
