// SPDX-License-Identifier: LGPL-2.1-or-later
// Classifies a JPEG with the core library alone, as firmware would:
//   c++ -std=c++20 classify_jpeg.cc $(pkg-config --cflags --libs ldoscene) && ./a.out photo.jpg
#include <ldoscene/analyser.h>

#include <fstream>
#include <iostream>
#include <iterator>

int main(int argc, char** argv) {
  std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  if (file.peek() == EOF) {
    std::cerr << "Give the path of one readable JPEG file.\n";
    return 2;
  }
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});

  // Keep the analyser for the next frame. For video, analyse(frame, time) gives steady labels.
  ldoscene::Analyser analyser("light,setting,naturalness");
  const ldoscene::Result& result = analyser.classify({ldoscene::JpegFrame{bytes}});
  if (result.status != ldoscene::Status::kOk) {
    std::cerr << "The picture is " << name_of(result.status) << ".\n";
    return 1;
  }
  for (const ldoscene::Scene& scene : result.scenes) {
    std::cout << scene.model << ": " << scene.label_name(scene.label) << ", " << scene.confidence
              << '\n';
  }
}
