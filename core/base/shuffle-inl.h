// SPDX-License-Identifier: LGPL-2.1-or-later
// Shuffles across whole vectors, for any number of lanes.
#if defined(LDOSCENE_BASE_SHUFFLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LDOSCENE_BASE_SHUFFLE_INL_H_
#undef LDOSCENE_BASE_SHUFFLE_INL_H_
#else
#define LDOSCENE_BASE_SHUFFLE_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldoscene::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Splits the values of two neighbouring vectors into those at even and at odd places.
template <class D, class V = hn::Vec<D>>
HWY_INLINE void unzip([[maybe_unused]] D d, V first, V second, V& even, V& odd) {
#if HWY_TARGET == HWY_SCALAR
  even = first;
  odd = second;
#else
  even = hn::ConcatEven(d, second, first);
  odd = hn::ConcatOdd(d, second, first);
#endif
}

// Deals the values of kCount consecutive vectors out like cards, so that v[i] holds value i of
// each kCount. With as many vectors as lanes, that is a transpose.
template <int kCount, class D>
HWY_INLINE void deal(D d, hn::Vec<D>* v) {
#pragma GCC unroll 4
  for (int hands = 1; hands < kCount; hands *= 2) {
    hn::Vec<D> dealt[kCount];
#pragma GCC unroll 8
    for (int pair = 0; pair < kCount / 2; ++pair) {
      unzip(d, v[2 * pair], v[2 * pair + 1], dealt[pair], dealt[kCount / 2 + pair]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) {
      v[i] = dealt[i];
    }
  }
}

}  // namespace ldoscene::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
