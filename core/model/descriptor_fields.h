// SPDX-License-Identifier: LGPL-2.1-or-later
// What a model file calls each descriptor and its parameters, for both reading and writing.
// Users keep these files: a released name is never changed, nor given another meaning.
#pragma once

#include "descriptor/describer.h"

namespace ldoscene {

constexpr const char* kind_of(const LdoSettings&) { return "ldo"; }
constexpr const char* kind_of(const GistSettings&) { return "gist"; }

void for_each_field(LdoSettings& settings, const auto& visit) {
  visit("native-blocks", settings.native_blocks);
  visit("picture-width", settings.picture.width);
  visit("picture-height", settings.picture.height);
  visit("signed-sums", settings.signed_sums);
  visit("bins", settings.bins);
  visit("centred-bins", settings.centred_bins);
  visit("threshold", settings.threshold);
  visit("idf", settings.idf);
  visit("square-root", settings.square_root);
}

void for_each_field(GistSettings& settings, const auto& visit) {
  visit("picture-width", settings.picture.width);
  visit("picture-height", settings.picture.height);
}

}  // namespace ldoscene
