// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "picture/plane.h"

namespace ldoscene {

// Block DCT statistics at a few scales with their layout, and colour.
struct GistSettings {
  Size picture{256, 128};

  bool operator==(const GistSettings&) const = default;
};

}  // namespace ldoscene
