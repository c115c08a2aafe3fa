// SPDX-License-Identifier: LGPL-2.1-or-later
// jpeg_read_coefficients() as the judge of our decoder, for the tests and the fuzzer.
#pragma once

#include <string>

#include "jpeg/decoder.h"
#include "support/data.h"

namespace ldoscene::test {

class JpegOracle {
 public:
  explicit JpegOracle(std::span<const uint8_t> jpeg);

  bool accepted() const { return accepted_; }
  bool warned() const { return warnings_ > 0; }

  // The first place where the leading `count` coefficients of an opened decoder differ, or "".
  std::string difference(jpeg::Decoder& decoder, int count) const;

 private:
  bool accepted_ = false;
  long warnings_ = 0;
  std::vector<Size> blocks_;
  std::vector<std::vector<int16_t>> coefficients_;  // by component, then block, then v * 8 + u
};

}  // namespace ldoscene::test
