// SPDX-License-Identifier: LGPL-2.1-or-later
// The gist descriptor of a picture.
#pragma once

#include <memory>
#include <span>

#include "descriptor/gist/gist_settings.h"
#include "picture/picture.h"

namespace ldoscene {

// Borrows its working memory, so that after the first picture describing allocates nothing.
class Gist {
 public:
  explicit Gist(const GistSettings& settings);
  ~Gist();
  Gist(Gist&&) noexcept;
  Gist& operator=(Gist&&) noexcept;

  // Writes value_count(settings) values for a picture of the settings' size. Returns whether the
  // picture has structure, which a flat one and pure noise lack.
  bool describe(const Picture& picture, std::span<float> values);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ldoscene
