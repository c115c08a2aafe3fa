// SPDX-License-Identifier: LGPL-2.1-or-later
// Many readers of one bit stream, one a vector lane.
//
// Look-ups go through memory, as plain loads between the vector steps. With enough lanes to hide
// the round trip that is faster than a gather instruction, and needs none.
#if defined(LDOSCENE_JPEG_WINDOW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LDOSCENE_JPEG_WINDOW_INL_H_
#undef LDOSCENE_JPEG_WINDOW_INL_H_
#else
#define LDOSCENE_JPEG_WINDOW_INL_H_
#endif

#include <hwy/highway.h>

#include "base/shuffle-inl.h"
#include "jpeg/bit_stream.h"
#include "jpeg/code_tables.h"

HWY_BEFORE_NAMESPACE();
namespace ldoscene::jpeg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<int32_t, 16>;
using Bits = hn::RebindToUnsigned<Ints>;
using IntVector = hn::Vec<Ints>;
using BitVector = hn::Vec<Bits>;
inline constexpr int kVectorLanes = hn::MaxLanes(Ints());

// Keeps the compiler from turning plain loads and stores back into lane inserts and extracts.
template <typename T>
HWY_INLINE void store_plainly(T value, T& place) {
  static_cast<volatile T&>(place) = value;
}

template <typename T>
HWY_INLINE T load_plainly(const T& place) {
  return static_cast<const volatile T&>(place);
}

// A vector of readers, each with 64 bits of the stream at hand.
class alignas(64) Window {
 public:
  IntVector position() const { return hn::Load(Ints(), position_); }

  // A refill is three calls, each best made for all windows before the next.
  HWY_INLINE void seek(IntVector position) {
    hn::Store(position, Ints(), position_);
    hn::Store(hn::ShiftRight<3>(position), Ints(), index_);
  }

  HWY_INLINE void fetch(const uint8_t* bytes) {
#pragma GCC unroll 16
    for (int lane = 0; lane < kVectorLanes; ++lane) {
      const auto offset = static_cast<uint32_t>(load_plainly(index_[lane]));
      store_plainly(load_big_endian(bytes + offset), fetched_[lane]);
    }
  }

  HWY_INLINE void refill() {
    const Bits d;
    HWY_ALIGN uint32_t halves[2 * kVectorLanes];
    hwy::CopyBytes<sizeof(halves)>(fetched_, halves);
    BitVector high;
    BitVector low;
    constexpr bool kLowFirst = std::endian::native == std::endian::little;
    ldoscene::HWY_NAMESPACE::unzip(d, hn::Load(d, halves), hn::Load(d, halves + kVectorLanes),
                                   kLowFirst ? low : high, kLowFirst ? high : low);
    const auto in_byte = hn::And(position(), hn::Set(Ints(), 7));
    hn::Store(hn::Add(hn::Sub(position(), in_byte), hn::Set(Ints(), 64)), Ints(), end_);
    shift(high, low, in_byte);
  }

  // The lanes with fewer than `count` bits at hand.
  HWY_INLINE hn::Mask<Ints> lacks(IntVector count) const {
    return hn::Gt(hn::Add(position(), count), hn::Load(Ints(), end_));
  }

  // The next 32 bits.
  HWY_INLINE BitVector peek() const { return hn::Load(Bits(), high_); }

  // Up to 31 bits.
  HWY_INLINE void skip(IntVector count) {
    hn::Store(hn::Add(position(), count), Ints(), position_);
    shift(peek(), hn::Load(Bits(), low_), count);
  }

  // So is a look-up. `table` is the offset of each lane's table among `tables`.
  HWY_INLINE void aim(IntVector table) {
    const auto next_bits = hn::BitCast(Ints(), hn::ShiftRight<32 - kIndexBits>(peek()));
    hn::Store(hn::Or(table, next_bits), Ints(), index_);
  }

  HWY_INLINE void look_up(const uint16_t* tables) {
#pragma GCC unroll 16
    for (int lane = 0; lane < kVectorLanes; ++lane) {
      const auto index = static_cast<uint32_t>(load_plainly(index_[lane]));
      store_plainly<int32_t>(tables[index], entry_[lane]);
    }
  }

  HWY_INLINE IntVector entry() const { return hn::Load(Ints(), entry_); }

 private:
  HWY_INLINE void shift(BitVector high, BitVector low, IntVector count) {
    const Bits d;
    const auto left = hn::BitCast(d, count);
    // In two steps, since a shift by 32 is undefined.
    const auto carried = hn::ShiftRight<1>(low) >> hn::Sub(hn::Set(d, 31), left);
    hn::Store(hn::Or(high << left, carried), d, high_);
    hn::Store(low << left, d, low_);
  }

  uint64_t fetched_[kVectorLanes];
  int32_t position_[kVectorLanes];
  int32_t end_[kVectorLanes];
  uint32_t high_[kVectorLanes];
  uint32_t low_[kVectorLanes];
  int32_t index_[kVectorLanes];
  int32_t entry_[kVectorLanes];
};

// The state after an entry, as code_tables.h defines it.
HWY_INLINE IntVector advanced(IntVector state, IntVector entry) {
  return hn::And(hn::Add(state, hn::ShiftRight<8>(entry)), hn::Set(Ints(), 0xFF));
}

}  // namespace ldoscene::jpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
