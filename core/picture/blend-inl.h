// SPDX-License-Identifier: LGPL-2.1-or-later
// The weighted sum of rows in fixed point, for both the resampler and the reduced inverse DCT.
#if defined(LDOSCENE_PICTURE_BLEND_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LDOSCENE_PICTURE_BLEND_INL_H_
#undef LDOSCENE_PICTURE_BLEND_INL_H_
#else
#define LDOSCENE_PICTURE_BLEND_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldoscene::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Shorts = hn::ScalableTag<int16_t>;

// `rows` are those of a Plane, `stride` apart. A weight of 2^15 stands for one.
HWY_INLINE void blend_rows(const int16_t* rows, ptrdiff_t stride, const int16_t* weights,
                           int row_count, int width, int16_t* HWY_RESTRICT out) {
  const Shorts d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  constexpr int kVectors = 4;  // share each weight; the padding of a Plane allows no more
  for (int x = 0; x < width; x += kVectors * lanes) {
    hn::Vec<Shorts> sums[kVectors] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (int row = 0; row < row_count; ++row) {
      const auto weight = hn::Set(d, weights[row]);
#pragma GCC unroll 4
      for (int i = 0; i < kVectors; ++i) {
        const auto samples = hn::Load(d, rows + row * stride + x + i * lanes);
        sums[i] = hn::SaturatedAdd(sums[i], hn::MulFixedPoint15(samples, weight));
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; ++i) {
      hn::Store(sums[i], d, out + x + i * lanes);
    }
  }
}

}  // namespace ldoscene::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
