// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <mutex>

namespace ldoscene {

// GStreamer takes longer to start than dozens of JPEGs take to classify, so it starts on first use.
inline void start_gstreamer() {
  static std::once_flag started;
  std::call_once(started, [] { gst_init(nullptr, nullptr); });
}

}  // namespace ldoscene
