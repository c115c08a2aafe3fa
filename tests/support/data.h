// SPDX-License-Identifier: LGPL-2.1-or-later
// Real pictures for the tests, none of which are part of the project.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace ldoscene::test {

using Bytes = std::vector<uint8_t>;

// The data folder that LDOSCENE_DATA names; empty where it is absent.
std::filesystem::path data_folder();

// Photographs and a surveillance clip, from Debian's opencv-doc.
inline const std::filesystem::path kOpenCvSamples = "/usr/share/doc/opencv-doc/examples/data";

Bytes read_file(const std::filesystem::path& path);

// The JPEG files anywhere below a folder, sorted.
std::vector<std::filesystem::path> jpeg_files(const std::filesystem::path& folder);

}  // namespace ldoscene::test

#define SKIP_WITHOUT_DATA()                  \
  if (ldoscene::test::data_folder().empty()) \
  GTEST_SKIP() << "needs the data folder, ../shared/data"
