// SPDX-License-Identifier: LGPL-2.1-or-later
// From a frame to descriptors: training, the tool and the element all come through here.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "descriptor/gist/gist_settings.h"
#include "descriptor/ldo_settings.h"
#include "descriptor/orientations.h"
#include "ldoscene/frame.h"
#include "picture/picture.h"

namespace ldoscene {

using DescriptorSettings = std::variant<LdoSettings, GistSettings>;

// Throws Error, naming the setting that is out of range.
void validate(const DescriptorSettings& settings);
size_t value_count(const DescriptorSettings& settings);

struct Description {
  std::vector<float> values;
  bool has_structure = false;  // false for a flat picture or pure noise
};

// Computes each distinct descriptor and picture once a frame, however often it was added.
class Describer {
 public:
  Describer();
  ~Describer();
  Describer(Describer&&) noexcept;
  Describer& operator=(Describer&&) noexcept;

  // Each returns the index to ask for afterwards.
  size_t add(const DescriptorSettings& settings);
  size_t add_picture(Size size);

  Status describe(const Frame& frame);

  const Description& description(size_t index) const;
  const Picture& picture(size_t index) const;
  // The blocks behind the ldo descriptor at `index`.
  const BlockOrientations& orientations(size_t index) const;
  bool used_fast_scan() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ldoscene
