// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ldoscene/analyser.h"

#include <algorithm>
#include <utility>

#include "descriptor/describer.h"
#include "model/catalogue.h"
#include "model/text.h"
#include "track/tracker.h"

namespace ldoscene {
namespace {

using namespace std::chrono_literals;

// The default models' picture, so that nothing more of the frame has to be read.
const LdoSettings kPlainHistogram{.picture = kSmallGist.picture, .square_root = false};

constexpr Time kTimestampRounding = 1ms;
// The first frame decides by itself if it is this sure, or if the next one is this far off.
constexpr float kSureScore = 0.9F;
constexpr Time kLongInterval = 250ms;

// What lies behind one Scene of the result.
struct Follower {
  std::shared_ptr<const Model> model;
  Tracker tracker;
  size_t description = 0;  // index in the describer
};

Scene undecided_scene(const std::string& model, const std::vector<std::string>& labels) {
  Scene scene;
  scene.model = model;
  scene.labels = labels;
  return scene;
}

void set_label(Scene& scene, int label) {
  scene.changed = label != scene.label;
  if (scene.changed) {
    scene.previous_label = scene.label;
    scene.label = label;
  }
  scene.confidence = label == kUnknown ? 0 : scene.scores[label];
}

void copy_plane(const Plane<float>& plane, std::vector<float>& samples) {
  samples.clear();
  for (int y = 0; y < plane.height(); ++y) {
    samples.insert(samples.end(), plane.row(y), plane.row(y) + plane.width());
  }
}

}  // namespace

struct Analyser::State {
  Settings settings;
  std::vector<Follower> followers;  // in the order of result.scenes
  Describer describer;
  size_t orientations = 0;  // index in the describer, if the settings ask for them
  Result result;
  std::optional<Time> last_analysed;
  std::optional<Time> unreadable_since;

  void add_model(const std::string& entry);
  void plan_descriptions();
  bool score_frame(size_t index);
  void report_orientations();
  void forget_decisions();
};

void Analyser::State::add_model(const std::string& entry) {
  const std::shared_ptr<const Model> model = find_model(entry);
  Scene scene = undecided_scene(model->name, model->labels);
  for (const Scene& other : result.scenes) {
    if (other.model == scene.model) {
      throw Error("two models are named " + in_quotes(scene.model) + "; give " + entry +
                  " another file name, or another \"name\" inside it");
    }
  }
  followers.push_back({model, Tracker(scene.labels.size())});
  result.scenes.push_back(std::move(scene));
}

void Analyser::State::plan_descriptions() {
  describer = Describer();
  for (Follower& follower : followers) {
    follower.description = describer.add(follower.model->descriptor);
  }
  if (settings.histogram || settings.field) {
    orientations = describer.add(kPlainHistogram);
  }
  result.histogram.clear();
  result.field = {};
}

// Fills the scene's frame scores, and returns whether they are anything to go by.
bool Analyser::State::score_frame(size_t index) {
  const Model& model = *followers[index].model;
  const Description& description = describer.description(followers[index].description);
  std::vector<float>& scores = result.scenes[index].frame_scores;
  scores.assign(model.labels.size(), 1.0F / static_cast<float>(model.labels.size()));
  if (model.needs_structure && !description.has_structure) {
    return false;
  }
  score(model, description.values, scores);
  return true;
}

void Analyser::State::report_orientations() {
  if (settings.histogram) {
    result.histogram = describer.description(orientations).values;
  }
  if (settings.field) {
    const BlockOrientations& blocks = describer.orientations(orientations);
    result.field.columns = blocks.degrees().width();
    result.field.rows = blocks.degrees().height();
    copy_plane(blocks.degrees(), result.field.degrees);
    copy_plane(blocks.energies(), result.field.energies);
  }
}

// Keeps the vectors' memory.
void Analyser::State::forget_decisions() {
  for (Follower& follower : followers) {
    follower.tracker.restart();
  }
  for (Scene& scene : result.scenes) {
    scene.scores.clear();
    scene.frame_scores.clear();
    set_label(scene, kUnknown);
  }
  result.histogram.clear();
  result.field.columns = result.field.rows = 0;
  result.field.degrees.clear();
  result.field.energies.clear();
}

Analyser::Analyser(std::string_view models) : state_(std::make_unique<State>()) {
  for (const std::string& entry : split_model_list(models)) {
    state_->add_model(entry);
  }
  state_->plan_descriptions();
  configure({});
}

Analyser::~Analyser() = default;
Analyser::Analyser(Analyser&&) noexcept = default;
Analyser& Analyser::operator=(Analyser&&) noexcept = default;

void Analyser::configure(const Settings& settings) {
  State& state = *state_;
  const Settings old = std::exchange(state.settings, settings);
  if (settings.histogram != old.histogram || settings.field != old.field) {
    state.plan_descriptions();
  }
  for (Follower& follower : state.followers) {
    follower.tracker.set_smoothing(settings.smoothing);
  }
}

void Analyser::continue_from(const Analyser& previous) {
  State& state = *state_;
  const State& old = *previous.state_;
  for (size_t i = 0; i < state.followers.size(); ++i) {
    for (size_t j = 0; j < old.followers.size(); ++j) {
      // The catalogue gives equal models one address.
      if (state.followers[i].model == old.followers[j].model) {
        state.followers[i].tracker = old.followers[j].tracker;
        state.result.scenes[i] = old.result.scenes[j];
      }
    }
  }
  state.unreadable_since = old.unreadable_since;
  configure(state.settings);
}

bool Analyser::is_due(Time time) const {
  const State& state = *state_;
  return !state.last_analysed ||
         time - *state.last_analysed >= state.settings.interval - kTimestampRounding;
}

const Result& Analyser::analyse(const Frame& frame, Time time) {
  State& state = *state_;
  const Status status = is_due(time) ? state.describer.describe(frame) : Status::kSkipped;
  if (status != Status::kOk) {
    return pass(status, time);
  }
  state.result.status = status;
  state.result.fast_scan = state.describer.used_fast_scan();
  state.last_analysed = time;
  state.unreadable_since.reset();
  for (size_t i = 0; i < state.followers.size(); ++i) {
    Follower& follower = state.followers[i];
    Scene& scene = state.result.scenes[i];
    const bool decides = state.score_frame(i);
    const bool is_sure =
        state.describer.description(follower.description).has_structure &&
        *std::max_element(scene.frame_scores.begin(), scene.frame_scores.end()) >= kSureScore;
    follower.tracker.update(decides ? scene.frame_scores : std::span<const float>(), time,
                            is_sure || state.settings.interval >= kLongInterval);
    scene.scores.resize(scene.labels.size());
    follower.tracker.scores(scene.scores);
    set_label(scene, follower.tracker.label());
  }
  state.report_orientations();
  return state.result;
}

const Result& Analyser::pass(Status reason, Time time) {
  State& state = *state_;
  state.result.status = reason;
  state.result.fast_scan = false;
  for (Scene& scene : state.result.scenes) {
    scene.changed = false;
  }
  if (reason == Status::kCorrupt || reason == Status::kUnsupported) {
    state.unreadable_since = state.unreadable_since.value_or(time);
    const Time limit = state.settings.stale_after;
    if (limit > 0ns && time - *state.unreadable_since >= limit) {
      state.forget_decisions();
    }
  }
  return state.result;
}

const Result& Analyser::finish() {
  State& state = *state_;
  for (size_t i = 0; i < state.followers.size(); ++i) {
    state.followers[i].tracker.decide();
    set_label(state.result.scenes[i], state.followers[i].tracker.label());
  }
  return state.result;
}

const Result& Analyser::classify(const Frame& frame) {
  State& state = *state_;
  restart();
  state.result.status = state.describer.describe(frame);
  if (state.result.status != Status::kOk) {
    return state.result;
  }
  state.result.fast_scan = state.describer.used_fast_scan();
  for (size_t i = 0; i < state.followers.size(); ++i) {
    Scene& scene = state.result.scenes[i];
    const bool decides = state.score_frame(i);
    scene.scores = scene.frame_scores;
    const auto best = std::max_element(scene.scores.begin(), scene.scores.end());
    set_label(scene, decides ? static_cast<int>(best - scene.scores.begin()) : kUnknown);
    scene.changed = false;
  }
  state.report_orientations();
  return state.result;
}

const Result& Analyser::result() const { return state_->result; }

void Analyser::restart() {
  State& state = *state_;
  state.forget_decisions();
  for (Scene& scene : state.result.scenes) {
    scene.changed = false;
    scene.previous_label = kUnknown;
  }
  state.result.status = Status::kSkipped;
  state.result.fast_scan = false;
  state.last_analysed.reset();
  state.unreadable_since.reset();
}

void Analyser::accept_view() {}
std::string Analyser::save_view() const { return {}; }
void Analyser::restore_view(std::string_view) {}

}  // namespace ldoscene
