// SPDX-License-Identifier: LGPL-2.1-or-later
#include "steadiness/sequences.h"

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

namespace ldoscene::test {
namespace {

constexpr std::array kRates{5.0, 10.0, 15.0, 25.0, 30.0, 60.0};
constexpr double kSecondsBetweenBursts = 20;
constexpr double kSecondsBetweenGaps = 30;
constexpr double kDroppedShare = 0.1;
constexpr double kFadeShare = 0.03;  // of the parts; a fade is many times longer than the others

using Source = std::function<Scores(double second)>;  // from the start of a part

class Splicer {
 public:
  Splicer(const std::vector<ScoredClip>& clips, const std::vector<ScoredFade>& fades, size_t model,
          uint32_t seed)
      : fades_(fades), model_(model), random_(seed) {
    for (const ScoredClip& clip : clips) {
      if (clip.truth[model] != kUnknown) {
        clips_.push_back(&clip);
      }
    }
    for (const uint8_t luma : {0, 255}) {
      flashes_.push_back(score_frame({flat_pixels({64, 64}, luma).raw()})[model]);
    }
  }

  Sequence splice(double seconds) {
    Sequence sequence{model_, {}};
    while (now_ < seconds) {
      if (model_ == kLight && chance(kFadeShare)) {
        const ScoredFade& fade = pick(fades_);
        const double length = between(60, 300);
        const Source day = [&](double second) { return fade.at(0, second); };
        const Source dusk = [&](double second) { return fade.at(second / (length - 20), second); };
        sequence.parts.push_back(play(day, 10, label_index(kLight, "day")));
        sequence.parts.push_back(play(dusk, length, label_index(kLight, "night")));
        sequence.parts.back().is_fade = true;
      } else {
        const ScoredClip& clip = *pick(clips_);
        const Source source = from(clip);
        sequence.parts.push_back(play(source, between(5, 40), clip.truth[model_]));
      }
    }
    return sequence;
  }

 private:
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_()) / 0x1p32;
  }
  bool chance(double share) { return between(0, 1) < share; }
  template <typename Items>
  const typename Items::value_type& pick(const Items& items) {
    return items[random_() % items.size()];
  }

  Source from(const ScoredClip& clip) {
    return [&clip, model = model_, start = between(0, 400)](double second) {
      return clip.at(start + second)[model];
    };
  }

  Source any_burst() {
    return chance(0.5) ? from(*pick(clips_)) : [flash = pick(flashes_)](double) { return flash; };
  }

  Part play(const Source& source, double length, int truth) {
    Part part{truth, false, {}};
    const double period = 1 / pick(kRates);
    Source burst;
    double burst_end = -1;
    double second = 0;
    for (; second < length; second += period) {
      if (second > burst_end + 1 && chance(period / kSecondsBetweenBursts)) {
        burst = any_burst();
        burst_end = second + between(0.02, 0.5);
      }
      if (part.frames.empty() || !chance(kDroppedShare)) {
        part.frames.emplace_back(now_ + second,
                                 second < burst_end ? burst(second) : source(second));
      }
      second += chance(period / kSecondsBetweenGaps) ? between(0.2, 2) : 0;
    }
    now_ += second;
    return part;
  }

  std::vector<const ScoredClip*> clips_;
  const std::vector<ScoredFade>& fades_;
  std::vector<Scores> flashes_;
  size_t model_;
  std::mt19937 random_;
  double now_ = 0;
};

struct Tally {
  std::vector<double> delays;
  int false_switches = 0;
  double seconds = 0;
  double steady_seconds = 0;
  double wrong_seconds = 0;

  // `label` is the smoother's, before the part and after it.
  void add(const Part& part, bool follows_cut, Smoother& smoother, int& label) {
    const double start = part.frames.front().first;
    const double length = part.frames.back().first - start;
    std::optional<double> reached = label == part.truth ? std::optional(0.0) : std::nullopt;
    const bool is_timed = follows_cut && !reached;
    double before = start;
    for (const auto& [second, scores] : part.frames) {
      wrong_seconds += !part.is_fade && label != part.truth ? second - before : 0;
      before = second;
      const int previous = std::exchange(label, smoother(scores, second));
      if (label == part.truth && !reached) {
        reached = second - start;
      } else if (label != previous && previous != kUnknown) {
        ++false_switches;
      }
    }
    if (is_timed) {
      delays.push_back(reached.value_or(length));
    }
    seconds += length;
    steady_seconds += part.is_fade ? 0 : length;
  }
};

}  // namespace

std::vector<Sequence> make_sequences(const std::vector<ScoredClip>& clips,
                                     const std::vector<ScoredFade>& fades, double seconds,
                                     uint32_t seed) {
  std::vector<Sequence> sequences;
  for (size_t model = 0; model < kModels.size(); ++model) {
    sequences.push_back(Splicer(clips, fades, model, seed * 10 + model).splice(seconds));
  }
  return sequences;
}

std::vector<Figures> measure(const Method& method, const std::vector<Sequence>& sequences) {
  std::vector<Figures> curve;
  for (const double setting : method.settings) {
    Tally tally;
    for (const Sequence& sequence : sequences) {
      Smoother smoother = method.make(sequence.model, setting);
      int label = kUnknown;
      int truth = sequence.parts.front().truth;
      for (const Part& part : sequence.parts) {
        const bool is_change = std::exchange(truth, part.truth) != part.truth;
        tally.add(part, is_change && !part.is_fade, smoother, label);
      }
    }
    std::ranges::sort(tally.delays);
    curve.push_back({setting, tally.delays[tally.delays.size() / 2],
                     tally.false_switches * 3600 / tally.seconds,
                     tally.wrong_seconds / tally.steady_seconds});
  }
  return curve;
}

Figures best_at_delay(const std::vector<Figures>& curve, double delay) {
  Figures best = curve.front();
  for (size_t i = 1; i < curve.size() && curve[i - 1].delay < delay; ++i) {
    best = curve[i].false_switches < best.false_switches ? curve[i] : best;
  }
  return best;
}

}  // namespace ldoscene::test
