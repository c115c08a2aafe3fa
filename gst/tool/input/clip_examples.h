// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <vector>

#include "learn/example.h"

namespace ldoscene {

// Frames spread evenly over a clip, each with its name and loader. They are decoded as they are
// loaded, so a clip takes the memory of a few frames; loading them in order decodes it once.
// Throws an Error that gives the cause alone.
std::vector<Example> clip_examples(const std::filesystem::path& clip);

}  // namespace ldoscene
