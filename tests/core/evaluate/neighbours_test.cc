// SPDX-License-Identifier: LGPL-2.1-or-later
#include "evaluate/neighbours.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/model/fixtures.h"

namespace ldoscene::test {
namespace {

using Histogram = std::vector<float>;

std::vector<Neighbour> nearest(const std::vector<Histogram>& all, const Histogram& query,
                               Measure measure, size_t count, bool tf_idf = false) {
  const std::vector<std::span<const float>> spans(all.begin(), all.end());
  return NeighbourSearch(spans, measure, tf_idf).nearest(query, count, [](size_t) { return true; });
}

float distance(const char* measure, const Histogram& query, const Histogram& other) {
  return nearest({other}, query, measure_named(measure), 1).at(0).distance;
}

// One bin is empty in the query alone, and one in both.
const Histogram kQuery{0.5F, 0.25F, 0.25F, 0, 0};
const Histogram kOther{0.1F, 0.2F, 0.3F, 0.4F, 0};

// The values come from the equations as the paper writes them, evaluated in Python.
TEST(Measures, FollowEquations8To14AndTheFourierDistance) {
  EXPECT_NEAR(distance("absolute", kQuery, kOther), 0.9, 1e-6);
  EXPECT_NEAR(distance("bhattacharyya", kQuery, kOther), 0.5281336, 1e-6);
  EXPECT_NEAR(distance("chi-square", kQuery, kOther), 0.3383838, 1e-6);
  EXPECT_NEAR(distance("jeffrey", kQuery, kOther), 0.4278698, 1e-6);
  EXPECT_NEAR(distance("pearson", kQuery, kOther), 1.1889822, 1e-6);
  EXPECT_NEAR(distance("square", kQuery, kOther), 0.325, 1e-6);
  EXPECT_NEAR(distance("weighted", kQuery, kOther), 0.24125, 1e-6);
  EXPECT_NEAR(distance("fourier", kQuery, kOther), 0.8100926, 1e-6);
}

TEST(Measures, AreZeroForEqualShapesAndFiniteForEmptyOrEvenOnes) {
  const Histogram empty(5);
  const Histogram even(5, 0.2F);
  for (const char* measure : kMeasureNames) {
    EXPECT_NEAR(distance(measure, kOther, {1, 2, 3, 4, 0}), 0, 1e-3) << measure;
    for (const Histogram& odd : {empty, even}) {
      EXPECT_TRUE(std::isfinite(distance(measure, odd, kOther))) << measure;
      EXPECT_TRUE(std::isfinite(distance(measure, odd, odd))) << measure;
    }
  }
}

TEST(Measures, AnUnknownNameListsTheOthers) {
  EXPECT_TRUE(fails_with("chi-square", [] { measure_named("cosine"); }));
}

TEST(NeighbourSearch, FindsWhatAFullSortFinds) {
  std::mt19937 random(1);
  std::vector<Histogram> all(200);
  for (Histogram& histogram : all) {
    histogram = {1, static_cast<float>(random() % 5), static_cast<float>(random() % 5)};  // ties
  }
  std::vector<std::pair<float, size_t>> sorted;
  for (size_t i = 0; i < all.size(); ++i) {
    sorted.emplace_back(distance("square", {1, 2, 3}, all[i]), i);
  }
  std::sort(sorted.begin(), sorted.end());
  for (const size_t count : {1, 7, 40, 500}) {
    const auto found = nearest(all, {1, 2, 3}, Measure::kSquare, count);
    ASSERT_EQ(found.size(), std::min(count, all.size()));
    for (size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i].index, sorted[i].second);
    }
  }
}

TEST(NeighbourSearch, TfIdfIgnoresABinThatEveryPictureFills) {
  const std::vector<Histogram> all{{0.9F, 0.1F, 0}, {0.1F, 0, 0.9F}};
  const Histogram query{0.9F, 0, 0.1F};
  EXPECT_EQ(nearest(all, query, Measure::kAbsolute, 1, false)[0].index, 0U);
  EXPECT_EQ(nearest(all, query, Measure::kAbsolute, 1, true)[0].index, 1U);
}

}  // namespace
}  // namespace ldoscene::test
