// SPDX-License-Identifier: LGPL-2.1-or-later
// A program of its own, since it replaces operator new.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "analyser/json_line.h"
#include "model/catalogue.h"
#include "support/jpeg_encoder.h"

namespace {

size_t allocations = 0;

void* counted(void* memory) {
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  ++allocations;
  return memory;
}

}  // namespace

void* operator new(size_t size) { return counted(std::malloc(size)); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new(size_t size, std::align_val_t alignment) {
  return counted(std::aligned_alloc(static_cast<size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }

namespace ldoscene::test {
namespace {

using namespace std::chrono_literals;

TEST(Allocation, NoneOnceTheSizeIsSteady) {
  std::string models(kViewModel);
  for (const std::string& name : builtin_names()) {
    models += "," + name;
  }
  Analyser analyser(models);
  analyser.configure({.stale_after = 1s, .histogram = true, .field = true});
  const Pixels scene = random_pixels({640, 360}, 1);
  const Pixels other = random_pixels({640, 360}, 2);
  const Bytes jpeg = encode_jpeg(scene);
  const Bytes other_jpeg = encode_jpeg(other);
  const Bytes blank = encode_jpeg(flat_pixels({640, 360}, 0));
  const std::vector<Frame> frames{
      {JpegFrame{jpeg}}, {scene.raw()},      {JpegFrame{std::span(jpeg).first(jpeg.size() / 2)}},
      {other.raw()},     {JpegFrame{blank}}, {JpegFrame{other_jpeg}}};
  std::string line;
  line.reserve(10000);
  Time time{};
  int changes = 0;
  const auto run = [&](int repeats) {
    for (const Frame& frame : frames) {
      for (int i = 0; i < repeats; ++i, time += 500ms) {
        const Result& result = analyser.analyse(frame, time);
        changes += result.scenes[0].changed ? 1 : 0;
        line.clear();
        append_json_line({.camera = "yard", .time = time}, result, line);
      }
    }
  };

  run(1);
  const size_t before = allocations;
  ASSERT_GT(before, 0U);
  run(10);
  analyser.restart();
  run(1);
  EXPECT_EQ(allocations, before);
  EXPECT_GE(changes, 4);
}

}  // namespace
}  // namespace ldoscene::test
