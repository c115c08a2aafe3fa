// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes small JPEGs of every kind into a folder, for the fuzzer to start from.
#include <fstream>

#include "support/jpeg_encoder.h"

int main(int argc, char** argv) {
  using namespace ldoscene::test;
  if (argc != 2) {
    return 2;
  }
  const std::vector<JpegOptions> kinds{
      {},
      {.quality = 100, .luma_sampling = {1, 1}},
      {.quality = 5, .luma_sampling = {4, 2}},
      {.luma_sampling = {3, 1}, .restart_interval = 1},
      {.luma_sampling = {2, 1}, .restart_interval = 7, .omit_huffman_tables = true},
      {.colour = JpegColour::kGrey, .own_huffman_tables = true},
      {.colour = JpegColour::kRgb, .luma_sampling = {1, 1}},
      {.colour = JpegColour::kCmyk, .own_huffman_tables = true},
      {.colour = JpegColour::kYcck},
      {.progressive = true},
      {.arithmetic = true},
      {.separate_scans = true}};
  // An EXIF segment that says "rotate by 90 degrees".
  const std::string exif(
      "\xFF\xE1\0\x1E"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0",
      32);
  int count = 0;
  for (const JpegOptions& options : kinds) {
    for (const Pixels& pixels : {random_pixels({9, 17}, 1, 100), random_pixels({90, 50}, 2),
                                 random_pixels({200, 120}, 3, 0), flat_pixels({400, 200}, 30)}) {
      const Bytes jpeg = encode_jpeg(pixels, options);
      std::string text(jpeg.begin(), jpeg.end());
      text.insert(2, ++count % 3 == 0 ? exif : "");
      std::ofstream(std::filesystem::path(argv[1]) / std::to_string(count), std::ios::binary)
          << text;
    }
  }
  return 0;
}
