// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ldoscene/analyser.h"

#include <algorithm>
#include <utility>

#include "descriptor/describer.h"
#include "model/catalogue.h"
#include "model/text.h"
#include "track/tracker.h"
#include "track/view_monitor.h"

namespace ldoscene {
namespace {

using namespace std::chrono_literals;

// The default models' picture, so that nothing more of the frame has to be read.
const LdoSettings kPlainHistogram{.picture = kSmallGist.picture, .square_root = false};

constexpr Time kTimestampRounding = 1ms;
// The first frame decides by itself if it is this sure, or if the next one is this far off.
constexpr float kSureScore = 0.9F;
constexpr Time kLongInterval = 250ms;

struct TrainedModel {
  size_t scene;  // index in the result
  std::shared_ptr<const Model> model;
  Tracker tracker;
  size_t description = 0;  // index in the describer
};

struct ViewModel {
  size_t scene = 0;
  size_t picture = 0;  // index in the describer
  ViewMonitor monitor;
};

void set_certain_frame_label(Scene& scene, int label) {
  scene.frame_scores.assign(scene.labels.size(), 0);
  scene.frame_scores[label] = 1;
}

void set_label(Scene& scene, int label) {
  scene.changed = label != scene.label;
  if (scene.changed) {
    scene.previous_label = scene.label;
    scene.label = label;
  }
  scene.confidence = label == kUnknown ? 0 : scene.scores[label];
}

void decide_by_frame(Scene& scene, bool has_scores) {
  scene.scores = scene.frame_scores;
  const auto best = std::ranges::max_element(scene.scores) - scene.scores.begin();
  set_label(scene, has_scores ? static_cast<int>(best) : kUnknown);
  scene.changed = false;
}

// Keeps the vectors' memory.
void clear_orientations(Result& result) {
  result.histogram.clear();
  result.field.columns = result.field.rows = 0;
  result.field.degrees.clear();
  result.field.energies.clear();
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
  std::vector<TrainedModel> trained;
  std::unique_ptr<ViewModel> view;  // if it was asked for
  Describer describer;
  size_t orientations = 0;  // index in the describer, if the settings ask for them
  Result result;
  std::optional<Time> last_analysed;
  std::optional<Time> unreadable_since;

  size_t add_scene(const std::string& model, std::vector<std::string> labels);
  void plan_descriptions();
  bool read(const Frame& frame);
  bool score_frame(const TrainedModel& each);
  void track(TrainedModel& each, Time time);
  void watch_view(Time time);
  void forget_decisions();
};

size_t Analyser::State::add_scene(const std::string& model, std::vector<std::string> labels) {
  for (const Scene& other : result.scenes) {
    if (other.model == model) {
      throw Error("two models are named " + in_quotes(model) +
                  "; rename a model's file, or give it another \"name\" inside");
    }
  }
  Scene& scene = result.scenes.emplace_back();
  scene.model = model;
  scene.labels = std::move(labels);
  return result.scenes.size() - 1;
}

void Analyser::State::plan_descriptions() {
  describer = Describer();
  for (TrainedModel& each : trained) {
    each.description = describer.add(each.model->descriptor);
  }
  if (view) {
    view->picture = describer.add_picture(Look::kPicture);
  }
  if (settings.histogram || settings.field) {
    orientations = describer.add(kPlainHistogram);
  }
  clear_orientations(result);
}

// Fills in what the result says of the frame itself, and returns whether it could be read.
bool Analyser::State::read(const Frame& frame) {
  result.status = describer.describe(frame);
  if (result.status != Status::kOk) {
    return false;
  }
  result.fast_scan = describer.used_fast_scan();
  if (settings.histogram) {
    result.histogram = describer.description(orientations).values;
  }
  if (settings.field) {
    const BlockOrientations& blocks = describer.orientations(orientations);
    result.field.region = frame.region;
    result.field.columns = blocks.degrees().width();
    result.field.rows = blocks.degrees().height();
    copy_plane(blocks.degrees(), result.field.degrees);
    copy_plane(blocks.energies(), result.field.energies);
  }
  return true;
}

// Fills the scene's frame scores, and returns whether they are anything to go by.
bool Analyser::State::score_frame(const TrainedModel& each) {
  const Model& model = *each.model;
  const Description& description = describer.description(each.description);
  std::vector<float>& scores = result.scenes[each.scene].frame_scores;
  scores.assign(model.labels.size(), 1.0F / static_cast<float>(model.labels.size()));
  if (model.needs_structure && !description.has_structure) {
    return false;
  }
  score(model, description.values, scores);
  return true;
}

void Analyser::State::track(TrainedModel& each, Time time) {
  Scene& scene = result.scenes[each.scene];
  const bool has_scores = score_frame(each);
  // Cameras often start with a black frame, however sure its scores are.
  const bool is_sure = describer.description(each.description).has_structure &&
                       std::ranges::max(scene.frame_scores) >= kSureScore;
  each.tracker.update(has_scores ? scene.frame_scores : std::span<const float>(), time);
  if (is_sure || settings.interval >= kLongInterval) {
    each.tracker.decide();
  }
  scene.scores.resize(scene.labels.size());
  each.tracker.scores(scene.scores);
  set_label(scene, each.tracker.label());
}

void Analyser::State::watch_view(Time time) {
  Scene& scene = result.scenes[view->scene];
  ViewMonitor& monitor = view->monitor;
  monitor.update(describer.picture(view->picture), time);
  set_certain_frame_label(scene, monitor.frame_label());
  scene.scores.assign(monitor.scores().begin(), monitor.scores().end());
  set_label(scene, monitor.label());
}

void Analyser::State::forget_decisions() {
  for (TrainedModel& each : trained) {
    each.tracker.restart();
  }
  if (view) {
    view->monitor.restart();
  }
  for (Scene& scene : result.scenes) {
    scene.scores.clear();
    scene.frame_scores.clear();
    set_label(scene, kUnknown);
  }
  clear_orientations(result);
}

Analyser::Analyser(std::string_view models) : state_(std::make_unique<State>()) {
  State& state = *state_;
  for (const std::string& entry : split_model_list(models)) {
    if (entry == kViewModel) {
      state.view = std::make_unique<ViewModel>();
      state.view->scene =
          state.add_scene(entry, {ViewMonitor::kLabels.begin(), ViewMonitor::kLabels.end()});
    } else {
      const std::shared_ptr<const Model> model = find_model(entry);
      state.trained.push_back(
          {state.add_scene(model->name, model->labels), model, Tracker(model->labels.size())});
    }
  }
  state.plan_descriptions();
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
  for (TrainedModel& each : state.trained) {
    each.tracker.set_smoothing(settings.smoothing);
  }
  if (state.view) {
    state.view->monitor.configure(settings);
  }
}

void Analyser::continue_from(const Analyser& previous) {
  State& state = *state_;
  const State& old = *previous.state_;
  for (TrainedModel& each : state.trained) {
    // The catalogue gives equal models one address.
    const auto same = std::ranges::find(old.trained, each.model, &TrainedModel::model);
    if (same != old.trained.end()) {
      each.tracker = same->tracker;
      state.result.scenes[each.scene] = old.result.scenes[same->scene];
    }
  }
  if (state.view && old.view) {
    state.view->monitor = old.view->monitor;
    state.result.scenes[state.view->scene] = old.result.scenes[old.view->scene];
  }
  state.unreadable_since = old.unreadable_since;
  configure(state.settings);  // the copies came with the other analyser's settings
}

bool Analyser::is_due(Time time) const {
  const State& state = *state_;
  return !state.last_analysed || time < *state.last_analysed ||
         time - *state.last_analysed >= state.settings.interval - kTimestampRounding;
}

const Result& Analyser::analyse(const Frame& frame, Time time) {
  State& state = *state_;
  if (!is_due(time)) {
    return pass(Status::kSkipped, time);
  }
  if (!state.read(frame)) {
    return pass(state.result.status, time);
  }
  state.last_analysed = time;
  state.unreadable_since.reset();
  for (TrainedModel& each : state.trained) {
    state.track(each, time);
  }
  if (state.view) {
    state.watch_view(time);
  }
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
  for (TrainedModel& each : state.trained) {
    each.tracker.decide();
    set_label(state.result.scenes[each.scene], each.tracker.label());
  }
  if (state.view) {
    state.view->monitor.decide();
    set_label(state.result.scenes[state.view->scene], state.view->monitor.label());
  }
  return state.result;
}

const Result& Analyser::classify(const Frame& frame) {
  State& state = *state_;
  restart();
  if (!state.read(frame)) {
    return state.result;
  }
  for (const TrainedModel& each : state.trained) {
    decide_by_frame(state.result.scenes[each.scene], state.score_frame(each));
  }
  if (state.view) {
    Scene& scene = state.result.scenes[state.view->scene];
    set_certain_frame_label(
        scene, state.view->monitor.judge(state.describer.picture(state.view->picture)));
    decide_by_frame(scene, true);
  }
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

void Analyser::accept_view() {
  if (state_->view) {
    state_->view->monitor.accept();
  }
}

std::string Analyser::save_view() const {
  const ViewModel* view = state_->view.get();
  return view != nullptr && view->monitor.view().is_learnt() ? format_view(view->monitor.view())
                                                             : "";
}

void Analyser::restore_view(std::string_view state) {
  const LearntView view = parse_view(state);
  if (state_->view) {
    state_->view->monitor.set_view(view);
  }
}

}  // namespace ldoscene
