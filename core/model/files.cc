// SPDX-License-Identifier: LGPL-2.1-or-later
#include "model/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "ldoscene/frame.h"

namespace ldoscene {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Error cannot(const char* verb, const fs::path& path,
             const std::string& cause = std::generic_category().message(errno)) {
  return Error(std::string("cannot ") + verb + " " + path.string() + ": " + cause);
}

}  // namespace

std::string read_whole_file(const fs::path& path, size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) {
    throw cannot("read", path);
  }
  // One byte more than expected finds the end. A pipe has no size, and takes several rounds.
  std::string bytes;
  size_t filled = 0;
  for (uintmax_t expected = status.st_size; filled == bytes.size();
       expected = std::max(filled, std::min(2 * filled, max_bytes))) {
    if (expected > max_bytes) {
      throw cannot("read", path,
                   "it is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    }
    bytes.resize(expected + 1);
    filled += std::fread(&bytes[filled], 1, bytes.size() - filled, file.get());
  }
  if (std::ferror(file.get()) != 0) {
    throw cannot("read", path);
  }
  bytes.resize(filled);
  return bytes;
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  struct stat old {};
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    throw cannot("write", path, "it is not a regular file");
  }
  std::error_code error;
  const fs::path target = replaces ? fs::canonical(path, error) : path;  // a link stays a link
  if (error) {
    throw cannot("write", path, error.message());
  }
  const fs::path draft =
      target.parent_path() / (".ldoscene-" + std::to_string(std::random_device()()));
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) {
    throw cannot("write", path);
  }
  if (replaces) {
    fchmod(fileno(file.get()), old.st_mode);  // may fail: FAT has no permissions
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const Error failure = cannot("write", path);
    std::remove(draft.c_str());
    throw Error(failure);
  }
}

}  // namespace ldoscene
