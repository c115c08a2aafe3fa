// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints the tables of docs/steadiness.md. LDOSCENE_DATA names the data folder.
#include <algorithm>
#include <cstdio>

#include "steadiness/sequences.h"
#include "steadiness/view_trials.h"

namespace ldoscene::test {
namespace {

constexpr double kWholeClip = 1000;  // seconds
constexpr double kSequenceSeconds = 4 * 3600;
constexpr uint32_t kSeed = 31415;  // not for tuning

void print_clips(const std::vector<ScoredClip>& clips) {
  std::puts("| Clip | `light` | `setting` | `road` |\n|---|---|---|---|");
  for (const ScoredClip& clip : clips) {
    std::printf("| `%s` |", clip.name.c_str());
    for (size_t model = 0; model < kModels.size(); ++model) {
      const std::string& said = clip.announced[model];
      const bool is_labelled = clip.truth[model] != kUnknown;
      const bool is_right = label_index(model, said) == clip.truth[model];
      std::printf(!is_labelled ? " (%s) |" : is_right ? " %s |" : " **%s** |", said.c_str());
    }
    std::puts("");
  }
}

void print_curves(const std::vector<Sequence>& sequences) {
  std::vector<std::vector<Figures>> baselines;
  std::printf("\n| `smoothing` | Delay | Tracker |");
  for (const Method& method : baseline_methods()) {
    baselines.push_back(measure(method, sequences));
    std::printf(" %s |", method.name.c_str());
  }
  std::puts("\n|---|---|---|---|---|---|");
  const auto print_cell = [](const Figures& figures) {
    std::printf(" %.1f (%.1f%%) |", figures.false_switches, 100 * figures.time_wrong);
  };
  for (const Figures& ours : measure(tracker_method(), sequences)) {
    std::printf("| %.1f s | %.2f s |", ours.setting, ours.delay);
    print_cell(ours);
    for (const std::vector<Figures>& curve : baselines) {
      print_cell(best_at_delay(curve, ours.delay));
    }
    std::puts("");
  }
}

struct ViewTally {
  int cameras = 0;
  std::vector<int> right = std::vector<int>(view_trials().size());
  double longest_delay = 0;

  void add(const std::vector<Pixels>& frames) {
    ++cameras;
    const std::vector<ViewOutcome> outcomes = run_view_trials(frames);
    for (size_t i = 0; i < outcomes.size(); ++i) {
      right[i] += outcomes[i].is_right ? 1 : 0;
      longest_delay = std::max(longest_delay, outcomes[i].is_right ? outcomes[i].delay : 0);
    }
  }
};

// The stills are of sources on which no threshold was chosen.
void print_view_trials() {
  ViewTally clips;
  for (const Clip& clip : fixed_clips()) {
    clips.add(load_frames(clip.path, kViewSize, kViewRate, 60));
  }
  ViewTally stills;
  int number = 0;
  for (const Row& row : read_table("labels.tsv")) {
    if (row.at("use") == "test" && !row.at("setting").empty() && number++ % 4 == 0) {
      stills.add(load_frames(data_folder() / row.at("path"), kViewSize, 1, 1));
    }
  }
  std::printf("\n| Event | Label | Right, of %d clips | Of %d stills |\n|---|---|---|---|\n",
              clips.cameras, stills.cameras);
  for (size_t i = 0; i < view_trials().size(); ++i) {
    std::printf("| %s | `%s` | %d | %d |\n", view_trials()[i].name.c_str(),
                view_trials()[i].label.c_str(), clips.right[i], stills.right[i]);
  }
  std::printf("\nThe longest delay on a clip is %.1f s.\n", clips.longest_delay);
}

// Real changes of light: pictures that one outdoor webcam took at other hours, on other days.
void print_webcam_pairs() {
  std::map<std::string, std::map<std::string, std::vector<Pixels>>> cameras;  // then by light
  for (const Row& row : read_table("labels.tsv")) {
    if (row.at("source") == "webcams") {
      cameras[row.at("group")][row.at("light")].push_back(
          load_frames(data_folder() / row.at("path"), kViewSize, 1, 1).front());
    }
  }
  std::puts("\n| Change | Pairs | No alarm, at once | Over a minute |\n|---|---|---|---|");
  for (const auto& [from, to] : {std::pair{"day", "day"}, {"day", "night"}, {"night", "day"}}) {
    int pairs = 0;
    int sudden = 0;
    int slow = 0;
    for (auto& [name, stills] : cameras) {
      for (size_t i = 0; i < std::min({stills[from].size() / 2, stills[to].size() / 2, size_t{4}});
           ++i) {
        const Pixels& after = stills[to].rbegin()[static_cast<ptrdiff_t>(i)];
        ++pairs;
        sudden += stays_normal(stills[from][i], after, 0.01) ? 1 : 0;
        slow += stays_normal(stills[from][i], after, 60) ? 1 : 0;
      }
    }
    std::printf("| %s to %s | %d | %d | %d |\n", from, to, pairs, sudden, slow);
  }
}

}  // namespace
}  // namespace ldoscene::test

int main(int argc, char** argv) {
  using namespace ldoscene::test;
  const std::string part = argc == 2 ? argv[1] : "";
  if (data_folder().empty() || (part != "tracker" && part != "view")) {
    std::fputs("Usage: LDOSCENE_DATA=FOLDER steadiness-benchmark tracker|view\n", stderr);
    return 2;
  }
  if (part == "view") {
    print_view_trials();
    print_webcam_pairs();
  } else {
    const std::vector<ScoredClip> clips = score_clips(kWholeClip);
    print_clips(clips);
    print_curves(make_sequences(clips, score_fades(10), kSequenceSeconds, kSeed));
  }
}
