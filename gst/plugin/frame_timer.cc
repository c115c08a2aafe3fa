// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plugin/frame_timer.h"

#include "plugin/owned.h"

namespace ldoscene {
namespace {

std::optional<Time> if_valid(GstClockTime time) {
  return GST_CLOCK_TIME_IS_VALID(time) ? std::optional(to_time(time)) : std::nullopt;
}

// None for a buffer with no timestamp, or one outside its segment.
std::optional<FrameTime> stamped_time(GstClockTime timestamp, const GstSegment& segment) {
  FrameTime time{timestamp, timestamp};
  if (segment.format == GST_FORMAT_TIME) {
    time = {gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, timestamp),
            gst_segment_to_running_time(&segment, GST_FORMAT_TIME, timestamp)};
  }
  if (!GST_CLOCK_TIME_IS_VALID(time.running_time)) {
    return std::nullopt;
  }
  if (!GST_CLOCK_TIME_IS_VALID(time.stream_time)) {
    time.stream_time = time.running_time;
  }
  return time;
}

FrameTime start_of(const GstSegment& segment) {
  const bool timed = segment.format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID(segment.time);
  return timed ? FrameTime{segment.time, segment.base} : FrameTime{};
}

}  // namespace

bool upstream_is_live(GstPad* sink_pad) {
  const Owned<GstQuery> query(gst_query_new_latency());
  gboolean live = FALSE;
  if (gst_pad_peer_query(sink_pad, query.get())) {
    gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
  }
  return live;
}

void FrameTimer::advance(GstBuffer* buffer, const GstSegment& segment, GstClockTime nominal_period,
                         GstClockTime fallback_period) {
  timestamp_ = GST_BUFFER_PTS(buffer);
  duration_ = GST_BUFFER_DURATION(buffer);
  const std::optional<FrameTime> stamped = stamped_time(timestamp_, segment);
  FrameStamps stamps{
      .presentation = if_valid(stamped ? stamped->running_time : GST_CLOCK_TIME_NONE),
      .duration = if_valid(duration_),
      .nominal_period = if_valid(nominal_period),
      .fallback_period = to_time(fallback_period)};
  if (!stamps.nominal_period && !live_.has_value()) {
    live_ = upstream_is_live(sink_pad_);
  }
  if (live_.value_or(false)) {
    stamps.arrival = std::chrono::microseconds(g_get_monotonic_time());
  }
  const Time now = clock_.advance(stamps);
  const GstClockTime step = (now - elapsed_).count();
  elapsed_ = now;

  if (stamped) {
    time_ = stamped;
  } else if (time_) {
    time_ = {time_->stream_time + step, time_->running_time + step};
  } else {
    time_ = start_of(segment);
  }
}

void FrameTimer::restart() {
  clock_.break_off();
  time_.reset();
  live_.reset();
}

}  // namespace ldoscene
