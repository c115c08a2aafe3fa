// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plugin/consumers/scene_feed.h"

#include <algorithm>

#include "plugin/consumers/pipeline_search.h"
#include "plugin/frame_timer.h"
#include "plugin/meta.h"
#include "plugin/owned.h"

namespace ldoscene {
namespace {

// For a first frame whose stream gives neither a duration nor a rate.
constexpr GstClockTime kNominalDuration = GST_SECOND / 30;

GstClockTime first_valid(std::initializer_list<GstClockTime> times) {
  return *std::find_if(times.begin(), times.end() - 1,
                       [](GstClockTime time) { return GST_CLOCK_TIME_IS_VALID(time); });
}

GstClockTime frame_period_of(const GstCaps* caps) {
  int frames = 0;
  int seconds = 1;
  gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &frames, &seconds);
  return frames > 0 ? gst_util_uint64_scale_int(GST_SECOND, seconds, frames) : GST_CLOCK_TIME_NONE;
}

// With an ldoscene somewhere in the pipeline, frames with the meta may yet come.
void report_missing_meta(GstElement* element) {
  constexpr const char* kAdvice = "Put an ldoscene upstream, or name one with the follow property.";
  const std::vector<Owned<GstElement>> elements = elements_of_pipeline(element);
  const bool has_analyser = std::any_of(elements.begin(), elements.end(), [](const auto& other) {
    GstElementFactory* factory = gst_element_get_factory(other.get());
    return factory && g_str_equal(GST_OBJECT_NAME(factory), "ldoscene");
  });
  if (!has_analyser) {
    throw Error(std::string("The pipeline has no ldoscene element to read. ") + kAdvice);
  }
  GST_ELEMENT_WARNING(element, STREAM, FAILED,
                      ("The frames carry no result of an ldoscene element. %s", kAdvice),
                      (nullptr));
}

}  // namespace

void SceneFeed::start(const std::string& followed_name) {
  *this = SceneFeed(sink_pad_);
  if (!followed_name.empty()) {
    auto timeline = std::make_shared<Timeline>();
    result_.scenes = follow(GST_PAD_PARENT(sink_pad_), followed_name, timeline);
    timeline_ = std::move(timeline);
  }
}

void SceneFeed::interrupt() {
  if (timeline_) {
    timeline_->set_flushing(true);
  }
}

void SceneFeed::restart() {
  if (timeline_) {
    timeline_->set_flushing(false);
  }
  for (Scene& scene : result_.scenes) {
    scene.label = kUnknown;
    scene.confidence = 0;
    scene.scores.clear();
  }
  labels_.clear();
  previous_.reset();
  last_pts_ = GST_CLOCK_TIME_NONE;
}

void SceneFeed::observe(GstEvent* event) {
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_CAPS: {
      GstCaps* caps = nullptr;
      gst_event_parse_caps(event, &caps);
      frame_period_ = frame_period_of(caps);
      break;
    }
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment(event, &segment_);
      break;
    case GST_EVENT_FLUSH_START:
      interrupt();
      break;
    case GST_EVENT_FLUSH_STOP:
      restart();
      break;
    default:
      break;
  }
}

Moment SceneFeed::read(GstBuffer* buffer) {
  const bool timed = segment_.format == GST_FORMAT_TIME;
  const GstClockTime timestamp =
      timed ? first_valid({GST_BUFFER_PTS(buffer), GST_BUFFER_DTS(buffer)}) : GST_CLOCK_TIME_NONE;
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;
  if (GST_CLOCK_TIME_IS_VALID(timestamp)) {
    stream_time = gst_segment_to_stream_time(&segment_, GST_FORMAT_TIME, timestamp);
    running_time = gst_segment_to_running_time(&segment_, GST_FORMAT_TIME, timestamp);
    // Outside the segment: a frame that only leads up to the target of a seek, say.
    running_time = first_valid({running_time, previous_ ? previous_->running_time : 0});
  }

  if (!(timeline_ ? read_followed(buffer, running_time)
                  : read_meta(buffer, result_, result_time_))) {
    result_.status = Status::kSkipped;
  }
  if (!meta_checked_ && result_.scenes.empty() &&
      !GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_HEADER)) {
    meta_checked_ = true;
    report_missing_meta(GST_PAD_PARENT(sink_pad_));
  }
  mark_changes();

  Moment moment;
  moment.timestamp = first_valid({timestamp, (timed ? segment_.start : 0) + result_time_});
  if (timed) {  // sinks would drop a line or a gap outside the segment
    moment.timestamp = std::max(std::min(moment.timestamp, segment_.stop - 1), segment_.start);
  }
  moment.stream_time = first_valid({stream_time, result_time_});
  moment.running_time = first_valid({running_time, (timed ? segment_.base : 0) + result_time_});
  const GstClockTime step = previous_ && moment.timestamp > previous_->timestamp
                                ? moment.timestamp - previous_->timestamp
                                : kNominalDuration;
  moment.duration = first_valid({GST_BUFFER_DURATION(buffer), frame_period_, step});
  previous_ = moment;
  return moment;
}

void SceneFeed::fill_in_timestamp(Owned<GstBuffer>& buffer) {
  if (GST_BUFFER_PTS_IS_VALID(buffer.get()) || GST_BUFFER_DTS_IS_VALID(buffer.get())) {
    last_pts_ = GST_BUFFER_PTS(buffer.get());
    has_dts_ = GST_BUFFER_DTS_IS_VALID(buffer.get());
  } else if (GST_CLOCK_TIME_IS_VALID(last_pts_) && is_live()) {
    buffer.reset(gst_buffer_make_writable(buffer.release()));
    // Not equal, since buffers with one timestamp are parts of one frame.
    GST_BUFFER_PTS(buffer.get()) = ++last_pts_;
    // splitmuxsink 1.22 never returns from a buffer that lacks the DTS which the others have.
    GST_BUFFER_DTS(buffer.get()) = has_dts_ ? last_pts_ : GST_CLOCK_TIME_NONE;
  }
}

void SceneFeed::read_to_end() {
  if (timeline_) {
    timeline_->wait_for(GST_CLOCK_TIME_NONE, true);
    timeline_->take(GST_CLOCK_TIME_NONE, result_, result_time_);
  }
}

// A live stream is never held up: it takes the latest result that is there.
bool SceneFeed::read_followed(GstBuffer* buffer, GstClockTime running_time) {
  if (GST_CLOCK_TIME_IS_VALID(running_time) && !is_live()) {
    timeline_->wait_for(running_time, !GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_DELTA_UNIT));
  }
  return timeline_->take(running_time, result_, result_time_);
}

bool SceneFeed::is_live() {
  if (!live_) {
    live_ = upstream_is_live(sink_pad_);
  }
  return *live_;
}

void SceneFeed::mark_changes() {
  labels_.resize(result_.scenes.size(), kUnknownLabel);
  for (size_t i = 0; i < labels_.size(); ++i) {
    Scene& scene = result_.scenes[i];
    scene.changed = labels_[i] != scene.label_name(scene.label);
    if (scene.changed) {
      const auto previous = std::find(scene.labels.begin(), scene.labels.end(), labels_[i]);
      scene.previous_label = previous == scene.labels.end()
                                 ? kUnknown
                                 : static_cast<int>(previous - scene.labels.begin());
      labels_[i] = scene.label_name(scene.label);
    }
  }
}

bool has_change(const Result& result) {
  return std::any_of(result.scenes.begin(), result.scenes.end(),
                     [](const Scene& scene) { return scene.changed; });
}

}  // namespace ldoscene
