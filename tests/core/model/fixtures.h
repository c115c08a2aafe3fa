// SPDX-License-Identifier: LGPL-2.1-or-later
// What the tests of models and of the analyser share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "ldoscene/frame.h"

namespace ldoscene::test {

// A test with an empty folder of its own.
class TestWithFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "ldoscene-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path folder_;
};

// Whether `action` throws an Error that holds the given words.
template <typename Action>
testing::AssertionResult fails_with(const std::string& words, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    const bool found = std::string(error.what()).find(words) != std::string::npos;
    return testing::AssertionResult(found)
           << "wanted \"" << words << "\" in \"" << error.what() << '"';
  }
  return testing::AssertionFailure() << "no error; wanted \"" << words << '"';
}

}  // namespace ldoscene::test
