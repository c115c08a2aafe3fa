// SPDX-License-Identifier: LGPL-2.1-or-later
#include "benchmarks/worst_frames.h"

namespace ldoscene::benchmark {
namespace {

using test::Bytes;

constexpr uint8_t kBaseline = 0xC0;
constexpr uint8_t kProgressive = 0xC2;
constexpr uint8_t kArithmetic = 0xC9;

// A grey frame whose Huffman tables have a single code, a zero bit.
class Writer {
 public:
  Writer(uint8_t process, int width, int height, uint8_t ac_symbol = 0) {
    Bytes quantisation(65, 1);
    quantisation[0] = 0;
    segment(0xDB, quantisation);
    segment(process, {8, high(height), low(height), high(width), low(width), 1, 1, 0x11, 0});
    for (const auto& [table, symbol] : {std::pair<uint8_t, uint8_t>{0, 0}, {0x10, ac_symbol}}) {
      Bytes huffman(18, 0);
      huffman[0] = table;
      huffman[1] = 1;
      huffman[17] = symbol;
      segment(0xC4, huffman);
    }
  }

  Writer& segment(uint8_t marker, const Bytes& body) {
    const auto length = static_cast<int>(body.size()) + 2;
    return add({0xFF, marker, high(length), low(length)}).add(body);
  }

  Writer& scan(uint8_t first, uint8_t last, uint8_t precision, size_t zeros) {
    return segment(0xDA, {1, 1, 0, first, last, precision}).add(Bytes(zeros, 0));
  }

  Writer& add(const Bytes& more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
    return *this;
  }

  Bytes finish() { return add({0xFF, 0xD9}).bytes_; }

 private:
  static uint8_t high(int value) { return static_cast<uint8_t>(value >> 8); }
  static uint8_t low(int value) { return static_cast<uint8_t>(value); }

  Bytes bytes_{0xFF, 0xD8};
};

Bytes restart_after_every_block() {
  Writer writer(kBaseline, 4720, 4720);
  writer.segment(0xDD, {0, 1}).scan(0, 63, 0, 1);
  for (int block = 1; block < 590 * 590; ++block) {
    writer.add({0xFF, static_cast<uint8_t>(0xD0 + (block - 1) % 8), 0});
  }
  return writer.finish();
}

// Each code ends 16384 blocks at once, and yet a refining scan looks at all their coefficients.
Bytes empty_scans(int bands, int refinements) {
  Writer writer(kProgressive, 11312, 11312, 0xE0);
  writer.scan(0, 0, 0, 250'000);
  for (int band = 0; band < bands; ++band) {
    const auto first = static_cast<uint8_t>(1 + band);
    const uint8_t last = band + 1 == bands ? 63 : first;
    writer.scan(first, last, static_cast<uint8_t>(refinements), 250);
    for (int bit = refinements; bit > 0; --bit) {
      writer.scan(first, last, static_cast<uint8_t>(bit << 4 | (bit - 1)), 250);
    }
  }
  return writer.finish();
}

}  // namespace

std::vector<std::pair<std::string, Bytes>> worst_frames() {
  return {
      {"150 bytes that claim 16,384×16,384",
       Writer(kBaseline, 16384, 16384).scan(0, 63, 0, 20).finish()},
      {"16,376×16,376 at two bits a block",
       Writer(kBaseline, 16376, 16376).scan(0, 63, 0, 1'047'553).finish()},
      {"65,496×4,088 at two bits a block",
       Writer(kBaseline, 65496, 4088).scan(0, 63, 0, 1'045'890).finish()},
      {"A restart marker after each of 348,100 blocks", restart_after_every_block()},
      {"Progressive, two million blocks, six scans", empty_scans(1, 4)},
      {"Progressive, two million blocks, 253 scans", empty_scans(18, 13)},
      {"Arithmetic, two million blocks",
       Writer(kArithmetic, 11312, 11312).scan(0, 63, 0, 1'040'000).finish()},
  };
}

}  // namespace ldoscene::benchmark
