// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/scored_footage.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/catalogue.h"
#include "steadiness/effects.h"

namespace ldoscene::test {
namespace {

constexpr const char* kModelList = "light,setting,road,view";
constexpr Size kFadeSize{640, 360};
constexpr int kFadeRate = 5;
constexpr int kFadeSteps = 8;

FrameScores scores_of(const Result& result) {
  FrameScores scores;
  for (size_t model = 0; model < kModels.size(); ++model) {
    const Scores& given = result.scenes[model].frame_scores;
    // That is what the analyser gives for a picture with nothing in it.
    const bool is_even = std::ranges::count(given, given.front()) == std::ssize(given);
    scores[model] = is_even ? Scores() : given;
  }
  return scores;
}

ScoredClip score_clip(const Clip& clip, double seconds) {
  ScoredClip scored{.name = clip.name};
  for (size_t model = 0; model < kModels.size(); ++model) {
    scored.truth[model] = label_index(model, clip.labels.at(kModels[model]));
  }
  Analyser analyser(kModelList);
  decode(clip.path, seconds, [&](const Frame& frame, double second) {
    const Result& result = analyser.analyse(frame, at_second(second));
    for (size_t model = 0; model < scored.announced.size(); ++model) {
      note_change(result.scenes[model], scored.announced[model]);
    }
    scored.rate = static_cast<double>(scored.frames.size()) / std::max(second, 1e-3);
    scored.frames.push_back(scores_of(result));
  });
  return scored;
}

}  // namespace

int label_index(size_t model, const std::string& label) {
  const std::vector<std::string>& labels = find_model(kModels[model])->labels;
  const auto found = std::ranges::find(labels, label);
  return found == labels.end() ? kUnknown : static_cast<int>(found - labels.begin());
}

FrameScores score_frame(const Frame& frame) {
  static Analyser analyser(kModelList);
  return scores_of(analyser.classify(frame));
}

const FrameScores& ScoredClip::at(double second) const {
  return frames[to_and_fro(static_cast<size_t>(second * rate), frames.size())];
}

std::vector<ScoredClip> score_clips(double seconds) {
  std::vector<ScoredClip> clips;
  for (const Clip& clip : labelled_clips()) {
    clips.push_back(score_clip(clip, seconds));
  }
  return clips;
}

ScoredFade::ScoredFade(const std::string& day, const std::string& night, double seconds)
    : name_(day + (night.empty() ? " dimmed" : " into " + night)), stages_(kFadeSteps + 1) {
  const auto load = [seconds](const std::string& name) {
    return load_frames(clip_named(name).path, kFadeSize, kFadeRate, seconds);
  };
  const std::vector<Pixels> days = load(day);
  const std::vector<Pixels> nights = night.empty() ? std::vector<Pixels>() : load(night);
  uint32_t seed = 0;
  for (int step = 0; step <= kFadeSteps; ++step) {
    const double progress = static_cast<double>(step) / kFadeSteps;
    for (size_t i = 0; i < days.size(); ++i) {
      const Pixels pixels =
          noisy(nights.empty() ? graded(days[i], {.gain = 1 - 0.95 * progress})
                               : mixed(days[i], nights[to_and_fro(i, nights.size())], progress),
                3 + 3 * progress, ++seed);
      stages_[step].push_back({score_frame({pixels.raw()})[kLight],
                               score_frame({graded(pixels, {.gamma = 1.3}).raw()})[kLight]});
    }
  }
}

// Between stages, the log odds are taken to change evenly.
Scores ScoredFade::at(double progress, double second, bool lifted) const {
  const double place = std::clamp(progress, 0.0, 1.0) * kFadeSteps;
  const int step = std::min(static_cast<int>(place), kFadeSteps - 1);
  const size_t frame = to_and_fro(static_cast<size_t>(second * kFadeRate), stages_[0].size());
  Scores scores = stages_[step][frame][lifted ? 1 : 0];
  const Scores& next = stages_[step + 1][frame][lifted ? 1 : 0];
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] *= std::pow(next[i] / scores[i], static_cast<float>(place - step));
  }
  const float total = std::accumulate(scores.begin(), scores.end(), 0.0F);
  for (float& score : scores) {
    score /= total;
  }
  return scores;
}

std::vector<ScoredFade> score_fades(double seconds) {
  return {{"dashcam-country-day", "dashcam-city-night", seconds},
          {"dashcam-town-day", "dashcam-highway-night", seconds},
          {"fixed-road-day", "fixed-street-night", seconds},
          {"dashcam-town-day", "", seconds},
          {"fixed-road-day", "", seconds}};
}

}  // namespace ldoscene::test
