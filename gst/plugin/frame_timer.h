// SPDX-License-Identifier: LGPL-2.1-or-later
// The times of a buffer, on GStreamer's scales and on the analyser's.
#pragma once

#include <gst/gst.h>

#include <optional>

#include "plugin/follow.h"
#include "track/frame_clock.h"

namespace ldoscene {

// Saturates, since GStreamer's times are unsigned.
inline Time to_time(GstClockTime time) { return Time(MIN(time, GstClockTime{G_MAXINT64})); }

// Asks upstream of a sink pad, by a latency query.
bool upstream_is_live(GstPad* sink_pad);

class FrameTimer {
 public:
  explicit FrameTimer(GstPad* sink_pad) : sink_pad_(sink_pad) {}

  // `nominal_period` may be GST_CLOCK_TIME_NONE.
  void advance(GstBuffer* buffer, const GstSegment& segment, GstClockTime nominal_period,
               GstClockTime fallback_period);
  // After a seek, or for a new stream.
  void restart();

  // Never steps back, not even at a restart.
  Time elapsed() const { return elapsed_; }
  FrameTime time() const { return time_.value_or(FrameTime{}); }
  // The buffer's own.
  GstClockTime timestamp() const { return timestamp_; }
  GstClockTime duration() const { return duration_; }

 private:
  GstPad* sink_pad_;
  FrameClock clock_;
  Time elapsed_{0};
  std::optional<FrameTime> time_;
  GstClockTime timestamp_ = GST_CLOCK_TIME_NONE;
  GstClockTime duration_ = GST_CLOCK_TIME_NONE;
  std::optional<bool> live_;
};

}  // namespace ldoscene
