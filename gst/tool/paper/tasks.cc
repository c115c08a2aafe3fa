// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tool/paper/tasks.h"

#include <map>

#include "tool/text.h"

namespace ldoscene {
namespace {

constexpr const char* kNatural = "Coast,Forest,Mountain,OpenCountry";
constexpr const char* kArtificial =
    "Bedroom,Highway,Industrial,InsideCity,Kitchen,LivingRoom,Office,Store,Street,Suburb,"
    "TallBuilding";

}  // namespace

Task naturalness_task() {
  return {"Natural against artificial",
          {"natural", "artificial"},
          {kNatural, kArtificial},
          {.repeats = 10, .train_share = 0.5}};
}

Task openness_task() {
  return {"Open against closed",
          {"open", "closed"},
          {"Coast,OpenCountry,Street,Highway", "Forest,Mountain,TallBuilding,InsideCity"},
          {.repeats = 20, .train_share = 0.75}};
}

Task setting_task() {
  return {"Outdoor against indoor",
          {"outdoor", "indoor"},
          {"Coast,Highway,Mountain,OpenCountry,Street", "Bedroom,Kitchen,LivingRoom,Office"},
          {.repeats = 20, .train_share = 0.75}};
}

Task fifteen_class_task() {
  const auto classes = split_list(std::string(kNatural) + "," + kArtificial);
  return {"Fifteen classes", classes, classes, {.repeats = 10, .train_count = 100}};
}

LabelledSet read_scenes15(const std::filesystem::path& data) {
  const auto scenes = data / "scenes15";
  if (std::error_code error; !std::filesystem::is_directory(scenes, error)) {
    throw Error(data.string() + " is not the data folder: it has no scenes15 in it");
  }
  return read_labelled_set(
      {.sources = {scenes / "train", scenes / "test"}, .labels = fifteen_class_task().labels});
}

std::vector<Case> cases_in(const Task& task, std::span<const Case> cases,
                           std::span<const std::string> classes) {
  std::map<std::string, int> labels;
  for (int label = 0; label < std::ssize(task.classes); ++label) {
    for (const std::string& name : split_list(task.classes[label])) {
      labels[name] = label;
    }
  }
  std::vector<Case> taken;
  for (const Case& each : cases) {
    if (const auto found = labels.find(classes[each.label]); found != labels.end()) {
      taken.push_back(each);
      taken.back().label = found->second;
    }
  }
  return taken;
}

}  // namespace ldoscene
