// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/view_trials.h"

#include <algorithm>

#include "steadiness/effects.h"
#include "steadiness/footage.h"

namespace ldoscene::test {
namespace {

using Effect = decltype(ViewTrial::effect);

constexpr double kLearningSeconds = 10;
constexpr double kRecoverySeconds = 5;
constexpr int kStep = 4;  // the model looks at no more frames than these

Effect grade(Grade how) {
  return [how](const Pixels& pixels, double) { return graded(pixels, how); };
}

Effect blur(double deviation) {
  return [deviation](const Pixels& pixels, double) { return blurred(pixels, deviation); };
}

Effect turn(Move how) {
  return [how](const Pixels& pixels, double) { return moved(pixels, how); };
}

Effect cover(const Pixels& with, double share = 1, double noise = 0) {
  return [=](const Pixels& pixels, double second) {
    return noisy(covered(pixels, with, share), noise, static_cast<uint32_t>(second * kViewRate));
  };
}

// Down to a sixth of the light in 20 s, with the noise rising; then perhaps the lamp comes on.
Effect dusk(double lamp_second) {
  return [lamp_second](const Pixels& pixels, double second) {
    const double share = std::min(second / 20, 1.0);
    return second >= lamp_second ? infrared(pixels)
                                 : noisy(graded(pixels, {.gain = 1 - share * 5 / 6}), 4 * share,
                                         static_cast<uint32_t>(second * kViewRate));
  };
}

std::vector<ViewTrial> make_trials() {
  const Pixels hand = graded(blurred(random_pixels(kViewSize, 1), 0.06), {.gain = 0.6});
  const Pixels other_view = random_pixels(kViewSize, 2, 2);
  return {
      {"Nothing", "normal", grade({})},
      {"Exposure a third", "normal", grade({.gain = 0.33})},
      {"Exposure doubled", "normal", grade({.gain = 2})},
      {"Shadows clipped", "normal", grade({.offset = -50})},
      {"Dusk", "normal", dusk(30), 25},
      {"Infrared", "normal", [](const Pixels& pixels, double) { return infrared(pixels); }},
      {"Dusk, then infrared", "normal", dusk(40), 45},
      {"Mount sways by 0.5%", "normal", turn({.right = 0.005, .down = 0.003})},
      {"A third hidden by a lorry", "normal", cover(other_view, 0.33)},
      {"Black cap, with sensor noise", "covered", cover(flat_pixels(kViewSize, 20), 1, 6)},
      {"White paint", "covered", cover(flat_pixels(kViewSize, 235))},
      {"A hand", "covered", cover(hand)},
      {"A hand over 85%", "covered", cover(hand, 0.85)},
      {"Blur of 0.6%", "blurred", blur(0.006)},
      {"Blur of 1.2%", "blurred", blur(0.012)},
      {"Blur of 2.5%", "blurred", blur(0.025)},
      {"Panned by 4%", "moved", turn({.right = 0.04})},
      {"Panned by 20%", "moved", turn({.right = -0.2})},
      {"Tilted by 6%", "moved", turn({.down = 0.06})},
      {"Turned by 15 degrees", "moved", turn({.degrees = 15})},
      {"Zoomed by 1.3", "moved", turn({.zoom = 1.3})},
      {"Another view", "moved", cover(other_view)},
  };
}

// Plays the frames from `start` on, and notes what is announced.
void play(Analyser& analyser, const std::vector<Pixels>& frames, const Effect& effect, double start,
          double seconds, ViewOutcome& outcome) {
  const auto first = static_cast<int>(start * kViewRate);
  for (int number = round_up(first, kStep); number < first + seconds * kViewRate; number += kStep) {
    const double second = static_cast<double>(number) / kViewRate;
    const Pixels& clean = frames[to_and_fro(number, frames.size())];
    const Pixels pixels =
        captioned(noisy(effect ? effect(clean, second - start) : clean, 1, number));
    const Scene& scene = analyser.analyse({pixels.raw()}, at_second(second)).scenes[0];
    if (scene.changed && outcome.labels.empty()) {
      outcome.delay = second - kLearningSeconds;
    }
    note_change(scene, outcome.labels);
  }
}

}  // namespace

const std::vector<ViewTrial>& view_trials() {
  static const std::vector<ViewTrial> trials = make_trials();
  return trials;
}

std::vector<ViewOutcome> run_view_trials(const std::vector<Pixels>& frames) {
  Analyser learnt("view");
  ViewOutcome start;
  play(learnt, frames, {}, 0, kLearningSeconds, start);
  std::vector<ViewOutcome> outcomes;
  for (const ViewTrial& trial : view_trials()) {
    Analyser analyser("view");
    analyser.continue_from(learnt);
    ViewOutcome& outcome = outcomes.emplace_back();
    play(analyser, frames, trial.effect, kLearningSeconds, trial.seconds, outcome);
    play(analyser, frames, {}, kLearningSeconds + trial.seconds, kRecoverySeconds, outcome);
    outcome.is_right = start.labels == "normal" && outcome.delay < trial.seconds &&
                       outcome.labels == (trial.label == "normal" ? "" : trial.label + " normal");
  }
  return outcomes;
}

bool stays_normal(const Pixels& from, const Pixels& to, double seconds) {
  const Effect change = [&](const Pixels& pixels, double second) {
    return mixed(pixels, to, std::clamp((second - kLearningSeconds) / seconds, 0.0, 1.0));
  };
  Analyser analyser("view");
  ViewOutcome outcome;
  play(analyser, {from}, change, 0, kLearningSeconds + seconds + 10, outcome);
  return outcome.labels == "normal";
}

}  // namespace ldoscene::test
