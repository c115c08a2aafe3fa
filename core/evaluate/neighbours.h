// SPDX-License-Identifier: LGPL-2.1-or-later
// The nearest orientation histograms, by the paper's eight measures.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace ldoscene {

// Equations 8 to 14 in order, then the Euclidean distance between the real parts of Fourier
// coefficients 1 and 2. Coefficient 0 is the same for every histogram.
enum class Measure {
  kAbsolute,
  kBhattacharyya,
  kChiSquare,
  kJeffrey,
  kPearson,
  kSquare,
  kWeighted,
  kFourier,
};

inline constexpr std::array kMeasureNames{"absolute", "bhattacharyya", "chi-square", "jeffrey",
                                          "pearson",  "square",        "weighted",   "fourier"};

// Throws an Error that lists the names.
Measure measure_named(std::string_view name);

struct Neighbour {
  size_t index = 0;
  float distance = 0;
};

class NeighbourSearch {
 public:
  // Histograms are scaled to sum to 1, after any TF-IDF weights, which come from those given.
  NeighbourSearch(std::span<const std::span<const float>> histograms, Measure measure, bool tf_idf);

  // Up to `count` of the indices that `is_eligible`, nearest first.
  std::vector<Neighbour> nearest(std::span<const float> query, size_t count,
                                 const std::function<bool(size_t index)>& is_eligible) const;

 private:
  std::vector<float> coordinates(std::span<const float> histogram) const;
  std::vector<float> distances(std::span<const float> query) const;

  Measure measure_;
  std::vector<float> idf_;
  size_t size_;
  // One a coordinate, so that the loops over the histograms vectorise.
  std::vector<std::vector<float>> columns_;
};

}  // namespace ldoscene
