// SPDX-License-Identifier: LGPL-2.1-or-later
// JPEGs of every kind that libjpeg-turbo writes, as fixtures.
#pragma once

#include "support/synthetic.h"

namespace ldoscene::test {

enum class JpegColour { kYCbCr, kGrey, kRgb, kCmyk, kYcck };

struct JpegOptions {
  int quality = 85;
  JpegColour colour = JpegColour::kYCbCr;
  Size luma_sampling{2, 2};
  Size chroma_sampling{1, 1};
  int restart_interval = 0;  // MCUs
  bool own_huffman_tables = false;
  bool omit_huffman_tables = false;  // as USB webcams do
  bool progressive = false;
  bool arithmetic = false;
  bool separate_scans = false;
};

Bytes encode_jpeg(const Pixels& pixels, const JpegOptions& options = {});
Pixels decode_jpeg(const Bytes& jpeg);

}  // namespace ldoscene::test
