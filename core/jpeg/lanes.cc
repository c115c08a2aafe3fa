// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg/lanes.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "jpeg/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ldoscene::jpeg::HWY_NAMESPACE {

constexpr int kWindows = Lanes::kCount / kVectorLanes;
constexpr int kStepsPerRefill = 4;

// The vector form of skip_table_for(), within the set of the lane's block.
HWY_INLINE IntVector table_offset(IntVector state, IntVector upcoming_sets) {
  const Ints d;
  const auto minus_one_above = [&](int limit) HWY_ATTR {
    return hn::VecFromMask(d, hn::Gt(state, hn::Set(d, limit)));
  };
  static_assert(kSkipTables == 4);
  const auto set = hn::ShiftLeft<2>(hn::And(upcoming_sets, hn::Set(d, 3)));
  return hn::ShiftLeft<kIndexBits>(set - minus_one_above(0) - minus_one_above(kLastForSeveral) -
                                   minus_one_above(kInLongCode - 1));
}

// Applies the entry that was looked up. Returns the position where that ends a block, else zero.
template <bool kMayRunDry>
HWY_INLINE IntVector take_entry(Window& window, IntVector& state, IntVector& upcoming_sets,
                                IntVector all_sets) {
  const Ints d;
  auto entry = window.entry();
  if constexpr (kMayRunDry) {  // such a lane waits for the next refill
    entry = hn::IfThenZeroElse(window.lacks(hn::Set(d, kIndexBits)), entry);
  }
  window.skip(hn::And(entry, hn::Set(d, 0xFF)));
  state = advanced(state, entry);
  const auto ended = hn::TestBit(state, hn::Set(d, kBlockEnded));
  state = hn::IfThenZeroElse(ended, state);
  const auto later_sets = hn::ShiftRight<2>(upcoming_sets);
  upcoming_sets =
      hn::IfThenElse(ended, hn::IfThenElse(hn::Eq(later_sets, hn::Set(d, 1)), all_sets, later_sets),
                     upcoming_sets);
  return hn::IfThenElseZero(ended, window.position());
}

template <int kStep>
HWY_INLINE void step(Lanes& lanes, Window* windows, Position* log) {
  const Ints d;
  const uint16_t* const skips = lanes.skips;
  const auto all_sets = hn::Set(d, lanes.all_sets);
  for (int w = 0; w < kWindows; ++w) {
    windows[w].look_up(skips);
  }
  for (int w = 0; w < kWindows; ++w) {
    const int lane = w * kVectorLanes;
    auto state = hn::Load(d, &lanes.states[lane]);
    auto sets = hn::Load(d, &lanes.upcoming_sets[lane]);
    constexpr bool kMayRunDry = 7 + kStep * kMostBitsInEntry + kIndexBits > 64;
    hn::Store(take_entry<kMayRunDry>(windows[w], state, sets, all_sets), d, log + lane);
    hn::Store(state, d, &lanes.states[lane]);
    hn::Store(sets, d, &lanes.upcoming_sets[lane]);
    if constexpr (kStep + 1 < kStepsPerRefill) {
      windows[w].aim(table_offset(state, sets));
    } else {
      windows[w].seek(windows[w].position());
    }
  }
}

HWY_INLINE void refill(const Lanes& lanes, Window* windows) {
  const Ints d;
  const uint8_t* const bytes = lanes.bytes;
  for (int w = 0; w < kWindows; ++w) {
    windows[w].fetch(bytes);
  }
  for (int w = 0; w < kWindows; ++w) {
    const int lane = w * kVectorLanes;
    windows[w].refill();
    windows[w].aim(
        table_offset(hn::Load(d, &lanes.states[lane]), hn::Load(d, &lanes.upcoming_sets[lane])));
  }
}

// The log has a row for each step. A transpose gives each lane its own, without the zeros.
HWY_INLINE void hand_out(const Position (*log)[Lanes::kCount], Lanes& lanes) {
  const Ints d;
  for (int first_step = 0; first_step < Lanes::kSteps; first_step += kVectorLanes) {
    for (int first_lane = 0; first_lane < Lanes::kCount; first_lane += kVectorLanes) {
      IntVector tile[kVectorLanes];
#pragma GCC unroll 16
      for (int i = 0; i < kVectorLanes; ++i) {
        tile[i] = hn::Load(d, &log[first_step + i][first_lane]);
      }
      ldoscene::HWY_NAMESPACE::deal<kVectorLanes>(d, tile);
#pragma GCC unroll 16
      for (int i = 0; i < kVectorLanes; ++i) {
        // Not CompressStore, which some processors run in microcode.
        const auto ends = hn::Gt(tile[i], hn::Zero(d));
        Position* out = lanes.out[first_lane + i];
        hn::StoreU(hn::Compress(tile[i], ends), d, out);
        lanes.out[first_lane + i] = out + hn::CountTrue(d, ends);
      }
    }
  }
}

void advance_lanes(Lanes& lanes) {
  const Ints d;
  Window windows[kWindows];
  alignas(64) Position log[Lanes::kSteps][Lanes::kCount];
  for (int w = 0; w < kWindows; ++w) {
    windows[w].seek(hn::Load(d, &lanes.positions[w * kVectorLanes]));
  }
  for (int done = 0; done < Lanes::kSteps; done += kStepsPerRefill) {
    refill(lanes, windows);
    step<0>(lanes, windows, log[done]);
    step<1>(lanes, windows, log[done + 1]);
    step<2>(lanes, windows, log[done + 2]);
    step<3>(lanes, windows, log[done + 3]);
  }
  for (int w = 0; w < kWindows; ++w) {
    hn::Store(windows[w].position(), d, &lanes.positions[w * kVectorLanes]);
  }
  hand_out(log, lanes);
}

}  // namespace ldoscene::jpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldoscene::jpeg {
namespace {

int32_t pack_sets(const CodeTables& tables) {
  int32_t sets = 1;
  for (int block = tables.period() - 1; block >= 0; --block) {
    sets = sets << 2 | tables.set_of_block(block);
  }
  return sets;
}

}  // namespace

HWY_EXPORT(advance_lanes);

Lanes::Lanes(const BitStream& stream, const CodeTables& tables)
    : bytes(stream.bytes()), skips(tables.skips()), all_sets(pack_sets(tables)) {}

void Lanes::advance() { HWY_DYNAMIC_DISPATCH(advance_lanes)(*this); }

}  // namespace ldoscene::jpeg
#endif
