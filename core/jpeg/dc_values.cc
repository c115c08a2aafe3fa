// SPDX-License-Identifier: LGPL-2.1-or-later
#include "jpeg/dc_values.h"

// Plain code, but built for each target since newer ones shift by a variable in one step.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jpeg/dc_values.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldoscene::jpeg::HWY_NAMESPACE {

// One component's blocks, in neighbouring MCUs with no restart between.
struct Stretch {
  const uint8_t* bytes;
  const DcEntry* table;
  const Position* starts;
  int blocks_in_mcu;
  int mcus;
  Size sampling;
  int16_t* out;
  ptrdiff_t out_stride;
};

// A side of zero is taken from the stretch; the usual ones are fixed so that the loops unroll.
template <int kWidth, int kHeight>
HWY_NOINLINE bool decode_stretch(Stretch stretch, uint32_t& prediction) {
  const int width = kWidth > 0 ? kWidth : stretch.sampling.width;
  const int height = kHeight > 0 ? kHeight : stretch.sampling.height;
  uint32_t value = prediction;
  uint32_t shifts = ~0U;
  for (int mcu = 0; mcu < stretch.mcus; ++mcu) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const uint64_t bits = bits_at(stretch.bytes, stretch.starts[y * width + x]);
        const DcEntry& entry = stretch.table[bits >> (64 - kIndexBits)];
        const uint32_t shift = entry.shift;
        shifts &= shift;
        value += static_cast<uint32_t>(bits >> shift) + entry.bias;
        stretch.out[y * stretch.out_stride + x] = static_cast<int16_t>(value);
      }
    }
    stretch.starts += stretch.blocks_in_mcu;
    stretch.out += width;
  }
  prediction = value;
  return (shifts & 32) != 0;  // the shift of every valid entry is from 32 to 63
}

bool decode_planes(const Header& header, const BitStream& stream, const CodeTables& tables,
                   const Position* starts, DcPlanes& planes) {
  const int interval = header.restart_interval > 0 ? header.restart_interval : INT32_MAX;
  std::array<uint32_t, kMaxComponents> predictions{};
  int until_restart = interval;
  bool valid = true;
  for (int row = 0; row < header.mcus.height; ++row) {
    for (int column = 0; column < header.mcus.width;) {
      const int mcus = std::min(header.mcus.width - column, until_restart);
      const Position* first = starts;
      for (int c = 0; c < header.component_count; ++c) {
        const Size sampling = header.components[c].sampling;
        const auto decode = sampling == Size{1, 1}   ? decode_stretch<1, 1>
                            : sampling == Size{2, 1} ? decode_stretch<2, 1>
                            : sampling == Size{2, 2} ? decode_stretch<2, 2>
                                                     : decode_stretch<0, 0>;
        valid &=
            decode({stream.bytes(), tables.values(c).dc.data(), first, header.blocks_in_mcu, mcus,
                    sampling, planes[c].row(row * sampling.height) + column * sampling.width,
                    planes[c].stride()},
                   predictions[c]);
        first += sampling.width * sampling.height;
      }
      starts += mcus * header.blocks_in_mcu;
      column += mcus;
      until_restart -= mcus;
      if (until_restart == 0) {
        predictions = {};
        until_restart = interval;
      }
    }
  }
  return valid;
}

}  // namespace ldoscene::jpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldoscene::jpeg {

HWY_EXPORT(decode_planes);

bool decode_dc(const Header& header, const BitStream& stream, const CodeTables& tables,
               const Position* starts, DcPlanes& planes) {
  for (int c = 0; c < header.component_count; ++c) {
    const Size sampling = header.components[c].sampling;
    planes[c].resize({header.mcus.width * sampling.width, header.mcus.height * sampling.height});
  }
  return HWY_DYNAMIC_DISPATCH(decode_planes)(header, stream, tables, starts, planes);
}

}  // namespace ldoscene::jpeg
#endif
