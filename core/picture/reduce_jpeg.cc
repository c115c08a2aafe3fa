// SPDX-License-Identifier: LGPL-2.1-or-later
#include "picture/reduce_jpeg.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "picture/picture.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "picture/reduce_jpeg.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "picture/blend-inl.h"

#ifndef LDOSCENE_PICTURE_REDUCE_JPEG_ONCE_
#define LDOSCENE_PICTURE_REDUCE_JPEG_ONCE_
namespace ldoscene {
namespace {

// The weights are doubled, so each of the two passes adds a fraction bit.
constexpr int kCoefficientFractionBits = kFractionBits - 2;

int cells_per_block(const CellAxis& axis) {
  return kBlockSize >> std::countr_zero(static_cast<unsigned>(axis.cell_size));
}

// For blend_rows(): twice the mean of each basis function of the DCT over a cell. With n cells
// along a block, those of cell i are at n + i.
const auto& cell_weights() {
  static const auto weights = [] {
    std::array<std::array<int16_t, kBlockSize>, 2 * kBlockSize> table{};
    for (int cells = 1; cells <= kBlockSize; cells *= 2) {
      for (int i = 0; i < cells * kBlockSize; ++i) {
        const int size = kBlockSize / cells;
        const int first = i / kBlockSize * size;
        const int frequency = i % kBlockSize;
        double sum = 0;
        for (int x = first; x < first + size; ++x) {
          sum += std::cos(std::numbers::pi * (2 * x + 1) * frequency / (2 * kBlockSize));
        }
        const double mean = sum / size * (frequency == 0 ? std::sqrt(0.125) : 0.5);
        table[cells + i / kBlockSize][frequency] = static_cast<int16_t>(std::lround(mean * 65536));
      }
    }
    return table;
  }();
  return weights;
}

}  // namespace
}  // namespace ldoscene
#endif

HWY_BEFORE_NAMESPACE();
namespace ldoscene::HWY_NAMESPACE {

HWY_INLINE void dequantise(const int16_t* in, int step, int width, int16_t* out) {
  const Shorts d;
  // No 8-bit picture has a larger coefficient; the bound keeps any other from wrapping round.
  constexpr int kLargest = INT16_MAX >> kCoefficientFractionBits;
  step = std::clamp(step, 1, kLargest);
  const auto limit = hn::Set(d, static_cast<int16_t>(kLargest / step));
  const auto factor = hn::Set(d, static_cast<int16_t>(step << kCoefficientFractionBits));
  for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
    hn::Store(hn::Mul(hn::Clamp(hn::Load(d, in + x), hn::Neg(limit), limit), factor), d, out + x);
  }
}

// Interleaves the first `count` rows of `line`, and returns the row that holds the result.
HWY_INLINE const int16_t* interleave(Plane<int16_t>& line, int count, int width) {
  const Shorts d;
  int first = 0;
  for (; count > 1; first += count, count /= 2, width *= 2) {
    for (int i = 0; i < count / 2; ++i) {
      const int16_t* even = line.row(first + i);
      const int16_t* odd = line.row(first + i + count / 2);
      int16_t* out = line.row(first + count + i);
      for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
        hn::StoreInterleaved2(hn::Load(d, even + x), hn::Load(d, odd + x), d, out + 2 * x);
      }
    }
  }
  return line.row(first);
}

// The usual counts of cells are fixed, so that the weights stay in registers.
HWY_INLINE void blend_frequencies(const int16_t* rows, ptrdiff_t stride, const int16_t* weights,
                                  int count, int width, int16_t* out) {
  switch (count) {
    case 1:
      return blend_rows<1>(rows, stride, weights, count, width, out);
    case 2:
      return blend_rows<2>(rows, stride, weights, count, width, out);
    case 4:
      return blend_rows<4>(rows, stride, weights, count, width, out);
    default:
      return blend_rows(rows, stride, weights, count, width, out);
  }
}

void reduce_block_row(const Plane<int16_t>& coefficients, const jpeg::ComponentHeader& component,
                      const Cells& cells, int block_row, Plane<int16_t>& work, Plane<int16_t>& line,
                      Plane<int16_t>& means) {
  const auto& weights = cell_weights();
  const int blocks = coefficients.width();
  const int across = cells_per_block(cells.x);
  const int down = cells_per_block(cells.y);
  // Rows 0 to `across` hold one v of each u; then come all v of the first x, and of the next.
  work.resize({blocks, across + across * down});
  line.resize({blocks * across, 2 * across - 1});
  for (int v = 0; v < down; ++v) {
    for (int u = 0; u < across; ++u) {
      const int place = v * kBlockSize + u;
      dequantise(coefficients.row(jpeg::kZigzagIndex[place]), component.quantisation[place], blocks,
                 work.row(u));
    }
    for (int x = 0; x < across; ++x) {
      blend_frequencies(work.row(0), work.stride(), weights[across + x].data(), across, blocks,
                        work.row(across + x * down + v));
    }
  }
  for (int y = 0; y < down; ++y) {
    const int row = block_row * down + y - cells.y.first;
    if (row < 0 || row >= cells.y.count) {
      continue;
    }
    for (int x = 0; x < across; ++x) {
      blend_frequencies(work.row(across + x * down), work.stride(), weights[down + y].data(), down,
                        blocks, line.row(x));
    }
    std::copy_n(interleave(line, across, blocks) + cells.x.first, cells.x.count, means.row(row));
  }
}

}  // namespace ldoscene::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldoscene {

HWY_EXPORT(reduce_block_row);

int JpegReducer::coefficients_needed(const Cells& cells, int block_row) {
  const int across = cells_per_block(cells.x);
  const int down = cells_per_block(cells.y);
  if ((block_row + 1) * down <= cells.y.first || block_row * down >= cells.y.end()) {
    return 0;
  }
  return jpeg::kZigzagIndex[(down - 1) * kBlockSize + across - 1] + 1;
}

void JpegReducer::add_row(const Plane<int16_t>& coefficients,
                          const jpeg::ComponentHeader& component, const Cells& cells, int block_row,
                          Plane<int16_t>& means) {
  HWY_DYNAMIC_DISPATCH(reduce_block_row)
  (coefficients, component, cells, block_row, work_, line_, means);
}

}  // namespace ldoscene
#endif
