// SPDX-License-Identifier: LGPL-2.1-or-later
// Whole files in and out. Each function throws an Error that names the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ldoscene {

// Refuses a file of more than `max_bytes`, without reading past that.
std::string read_whole_file(const std::filesystem::path& path, size_t max_bytes);

// Replaces the file at once: after a failure, a kill or a power cut it is the old one or the new.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace ldoscene
