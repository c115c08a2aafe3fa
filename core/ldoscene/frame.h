// SPDX-License-Identifier: LGPL-2.1-or-later
// What the library reads: one JPEG or raw frame. The caller owns every byte.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <variant>

namespace ldoscene {

// A bad setting or file; the text names the cause. A bad frame gives a Status and never throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Status { kOk, kSkipped, kCorrupt, kUnsupported };

constexpr const char* name_of(Status status) {
  constexpr std::array kNames{"ok", "skipped", "corrupt", "unsupported"};
  return kNames[static_cast<size_t>(status)];
}

// What turns the stored frame upright. The values are EXIF's.
enum class Orientation {
  kUpright = 1,
  kMirror,  // left for right
  kRotate180,
  kFlip,        // top for bottom
  kTranspose,   // about the diagonal from the top left
  kRotate90,    // clockwise
  kTransverse,  // about the diagonal from the top right
  kRotate270,
};

// A part of the upright frame, in fractions of its width and height.
struct Region {
  double x = 0;
  double y = 0;
  double width = 1;
  double height = 1;

  bool operator==(const Region&) const = default;
};

// One whole JPEG. Bytes after its end are ignored.
struct JpegFrame {
  std::span<const uint8_t> bytes;
};

// Where the samples of one colour component lie. Each is `depth` bits of a word, above its
// lowest `shift` bits.
struct Component {
  const uint8_t* data = nullptr;  // the first visible sample's word
  ptrdiff_t row_stride = 0;       // bytes
  int pixel_stride = 1;           // bytes
  int word_size = 1;              // bytes: 1, 2 or 4
  bool big_endian = false;
  int shift = 0;
  int depth = 8;
  int log2_subsampling_x = 0;
  int log2_subsampling_y = 0;
};

enum class ColourModel { kGrey, kYuv, kRgb };

// Limited and full range are not told apart: cameras mislabel them, so models learn both.
struct RawFrame {
  int width = 0;
  int height = 0;
  ColourModel colour_model = ColourModel::kGrey;
  std::array<Component, 3> components{};  // Y, or Y Cb Cr, or R G B
};

struct Frame {
  std::variant<JpegFrame, RawFrame> data;
  std::optional<Orientation> orientation{};  // none: a JPEG's EXIF tag, or else upright
  Region region{};
};

}  // namespace ldoscene
