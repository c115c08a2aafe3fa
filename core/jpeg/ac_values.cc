// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/ac_values.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg/ac_values.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "jpeg/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ldoscene::jpeg::HWY_NAMESPACE {

constexpr int kBlocksAtOnce = 256;
constexpr int kSymbolsPerRefill = 4;

// A vector of blocks. A lane is finished once its state is kBlockEnded.
struct Blocks {
  Window window;
  HWY_ALIGN int32_t state[kVectorLanes];
  HWY_ALIGN int32_t value[kVectorLanes];
  HWY_ALIGN int32_t offset[kVectorLanes];  // of the value, from the lane's place in row 0
  int16_t* out;
};

HWY_INLINE void aim(Blocks& blocks) {
  const Ints d;
  static_assert(kInLongCode << 5 == kTableSize);
  blocks.window.aim(hn::ShiftLeft<5>(hn::And(hn::Load(d, blocks.state), hn::Set(d, kInLongCode))));
}

// The first `size` of `bits`, which is negative if it starts with a zero.
HWY_INLINE IntVector extend(BitVector bits, IntVector size) {
  const Ints d;
  const auto positive = hn::BroadcastSignBit(hn::BitCast(d, bits));
  const auto magnitude_bits = hn::Xor(bits, hn::BitCast(Bits(), hn::Not(positive)));
  const auto shift = hn::BitCast(Bits(), hn::Sub(hn::Set(d, 31), size));
  const auto magnitude = hn::BitCast(d, hn::ShiftRight<1>(magnitude_bits) >> shift);
  return hn::Sub(positive, hn::Xor(magnitude, positive));
}

// Applies the entry that was looked up. Returns whether any lane has more to read.
HWY_INLINE bool take_symbol(Blocks& blocks, int count, int stride) {
  const Ints d;
  const auto nibble = hn::Set(d, 15);
  const auto finished = hn::Set(d, kBlockEnded);
  auto state = hn::Load(d, blocks.state);
  const auto entry = blocks.window.entry();
  const auto length = hn::And(entry, nibble);
  const auto size = hn::And(hn::ShiftRight<4>(entry), nibble);
  const auto bits = hn::Add(length, size);
  const auto waits =
      hn::Or(hn::Eq(state, finished), blocks.window.lacks(hn::Max(bits, hn::Set(d, kIndexBits))));
  hn::Store(extend(blocks.window.peek() << hn::BitCast(Bits(), length), size), d, blocks.value);
  blocks.window.skip(hn::IfThenZeroElse(waits, bits));
  state = advanced(state, hn::IfThenZeroElse(waits, entry));

  // Like libjpeg, put a value that a run of zeros has pushed out of the block last. What is not
  // wanted goes to row 0.
  const auto one = hn::Set(d, 1);
  const auto place = hn::Min(hn::Sub(state, one), hn::Set(d, kCoefficients - 1));
  const auto wanted =
      hn::AndNot(waits, hn::And(hn::Gt(size, hn::Zero(d)), hn::Lt(place, hn::Set(d, count))));
  hn::Store(hn::IfThenElseZero(wanted, hn::Mul(place, hn::Set(d, stride))), d, blocks.offset);

  const auto more =
      hn::Or(hn::Lt(state, hn::Set(d, count)), hn::Gt(state, hn::Set(d, kInLongCode)));
  hn::Store(hn::IfThenElse(more, state, finished), d, blocks.state);
  return !hn::AllFalse(d, more);
}

HWY_INLINE void store_values(const Blocks& blocks) {
  int16_t* const out = blocks.out;
#pragma GCC unroll 16
  for (int lane = 0; lane < kVectorLanes; ++lane) {
    out[lane + static_cast<size_t>(static_cast<uint32_t>(load_plainly(blocks.offset[lane])))] =
        static_cast<int16_t>(load_plainly(blocks.value[lane]));
  }
}

// Reads until every vector of blocks is finished, and drops each from the list when it is.
HWY_INLINE void read_symbols(std::span<Blocks*> list, const uint8_t* bytes, const uint16_t* table,
                             int count, int stride) {
  for (int symbol = 0; !list.empty(); ++symbol) {
    if (symbol % kSymbolsPerRefill == 0) {
      for (Blocks* blocks : list) {
        blocks->window.seek(blocks->window.position());
        blocks->window.fetch(bytes);
      }
      for (Blocks* blocks : list) {
        blocks->window.refill();
        aim(*blocks);
      }
    }
    for (Blocks* blocks : list) {
      blocks->window.look_up(table);
    }
    size_t unfinished = 0;
    for (Blocks* blocks : list) {
      const bool more = take_symbol(*blocks, count, stride);
      aim(*blocks);
      store_values(*blocks);
      list[unfinished] = blocks;
      unfinished += more ? 1 : 0;
    }
    list = list.first(unfinished);
  }
}

void decode_row(const uint8_t* bytes, const ValueTables& tables, Position* starts,
                Plane<int16_t>& coefficients) {
  const Ints d;
  const int width = coefficients.width();
  for (int block = 0; block < width; ++block) {
    starts[block] += 64 - tables.dc[bits_at(bytes, starts[block]) >> (64 - kIndexBits)].shift;
  }
  std::fill(starts + width, starts + round_up(width, kVectorLanes), starts[0]);
  for (int k = 1; k < coefficients.height(); ++k) {
    std::fill_n(coefficients.row(k), width, 0);
  }

  Blocks all[kBlocksAtOnce / kVectorLanes];
  Blocks* list[kBlocksAtOnce / kVectorLanes];
  for (int first = 0; first < width; first += kBlocksAtOnce) {
    const int vectors = divide_up(std::min(kBlocksAtOnce, width - first), kVectorLanes);
    for (int i = 0; i < vectors; ++i) {
      const int block = first + i * kVectorLanes;
      all[i].window.seek(hn::Load(d, starts + block));
      hn::Store(hn::Set(d, 1), d, all[i].state);
      all[i].out = coefficients.row(0) + block;
      list[i] = &all[i];
    }
    read_symbols({list, list + vectors}, bytes, tables.ac.data(), coefficients.height(),
                 static_cast<int>(coefficients.stride()));
  }
}

}  // namespace ldoscene::jpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldoscene::jpeg {

HWY_EXPORT(decode_row);

void decode_ac(const BitStream& stream, const ValueTables& tables, Position* starts,
               Plane<int16_t>& coefficients) {
  HWY_DYNAMIC_DISPATCH(decode_row)(stream.bytes(), tables, starts, coefficients);
}

}  // namespace ldoscene::jpeg
#endif
