// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/data.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace ldoscene::test {

std::filesystem::path data_folder() {
  const char* folder = std::getenv("LDOSCENE_DATA");
  return folder != nullptr && std::filesystem::is_directory(folder) ? folder : "";
}

Bytes read_file(const std::filesystem::path& path) {
  Bytes bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

std::vector<std::filesystem::path> jpeg_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".jpg") {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace ldoscene::test
