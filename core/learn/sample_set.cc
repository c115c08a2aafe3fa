// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/sample_set.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "learn/augment.h"
#include "learn/parallel.h"

namespace ldoscene {
namespace {

// When the caller does not say: about this many copies in all, within the bounds for one example.
constexpr size_t kUsualCopiesInAll = 24000;
constexpr size_t kMostCopies = 32;

constexpr float kNightShare = 0.15F;
constexpr float kInfraredShare = 0.08F;

std::vector<int> number_groups(std::span<const Example> examples) {
  std::map<std::string_view, int> first_of_group;
  std::vector<int> numbers;
  for (const Example& example : examples) {
    const int index = static_cast<int>(numbers.size());
    numbers.push_back(example.group.empty()
                          ? index
                          : first_of_group.try_emplace(example.group, index).first->second);
  }
  return numbers;
}

// Describes examples on one thread.
class Sampler {
 public:
  Sampler(std::span<const std::string> labels, const DescriptorSettings& descriptor,
          const SamplingOptions& options)
      : labels_(labels),
        options_(options),
        picture_(std::visit([](const auto& settings) { return settings.picture; }, descriptor)),
        index_(describer_.add(descriptor)) {}

  DescribedExample describe(const Example& example, int group, size_t copies, Dice dice) {
    const Image image = example.load();
    DescribedExample described;
    described.original = read(options_.fair ? augmenter_.fair_copy(image.frame, dice) : image);
    described.samples.push_back({described.original.values, example.label, group});
    const size_t count = described.original.values.size();
    described.copy_values.resize(copies * count);
    for (size_t copy = 0; copy < copies; ++copy) {
      const Lighting lighting = choose_lighting(example.label, dice);
      const auto values = std::span(described.copy_values).subspan(copy * count, count);
      std::ranges::copy(read(augmenter_.camera_copy(image.frame, picture_, lighting, dice)).values,
                        values.begin());
      described.samples.push_back({values, label_under(lighting, example.label), group, true});
    }
    return described;
  }

 private:
  const Description& read(const Image& image) {
    require_read(describer_.describe(image.frame));
    return describer_.description(index_);
  }

  Lighting choose_lighting(int label, Dice& dice) const {
    if (!options_.relight || labels_[label] == kNightLabel || labels_[label] == kInfraredLabel) {
      return Lighting::kOwn;
    }
    const float draw = dice.between(0, 1);
    if (draw < kNightShare) {
      return Lighting::kNight;
    }
    return draw < kNightShare + kInfraredShare ? Lighting::kInfrared : Lighting::kOwn;
  }

  int label_under(Lighting lighting, int label) const {
    if (lighting == Lighting::kOwn) {
      return label;
    }
    const auto named =
        std::ranges::find(labels_, lighting == Lighting::kNight ? kNightLabel : kInfraredLabel);
    return named == labels_.end() ? label : static_cast<int>(named - labels_.begin());
  }

  static constexpr std::string_view kNightLabel = "night";
  static constexpr std::string_view kInfraredLabel = "infrared";

  std::span<const std::string> labels_;
  const SamplingOptions& options_;
  Size picture_;
  Augmenter augmenter_;
  Describer describer_;
  size_t index_;
};

}  // namespace

std::vector<DescribedExample> describe_examples(std::span<const Example> examples,
                                                std::span<const std::string> labels,
                                                const DescriptorSettings& descriptor,
                                                const SamplingOptions& options) {
  const std::vector<int> groups = number_groups(examples);
  const size_t copies = options.copies.value_or(
      std::clamp<size_t>(kUsualCopiesInAll / (examples.size() + 1), 1, kMostCopies));
  std::vector<std::optional<Sampler>> samplers(worker_count());
  std::vector<DescribedExample> described(examples.size());
  std::mutex progress_lock;
  size_t done = 0;
  parallel_for(examples.size(), [&](size_t i, size_t worker) {
    if (!samplers[worker]) {
      samplers[worker].emplace(labels, descriptor, options);
    }
    try {
      described[i] = samplers[worker]->describe(examples[i], groups[i], copies,
                                                Dice(options.seed, static_cast<uint32_t>(i)));
    } catch (const Error& error) {
      described[i].problem = error.what();
    }
    if (options.progress) {
      const std::lock_guard guard(progress_lock);
      options.progress("describing", ++done, examples.size());
    }
  });
  return described;
}

}  // namespace ldoscene
