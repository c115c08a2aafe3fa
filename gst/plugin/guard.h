// SPDX-License-Identifier: LGPL-2.1-or-later
// Keeps C++ exceptions out of GStreamer's C frames.
#pragma once

#include <gst/gst.h>

#include <exception>

#include "ldoscene/frame.h"

namespace ldoscene {

// Runs `body` and returns its result. If it throws, posts the text as the element's error and
// returns `failure`. An Error counts as a bad setting.
template <typename Value, typename Body>
Value guarded(gpointer element, Value failure, const Body& body) noexcept {
  try {
    return body();
  } catch (const Error& error) {
    gst_element_message_full(GST_ELEMENT(element), GST_MESSAGE_ERROR, GST_RESOURCE_ERROR,
                             GST_RESOURCE_ERROR_SETTINGS, g_strdup(error.what()), nullptr, __FILE__,
                             G_STRFUNC, __LINE__);
  } catch (const std::exception& error) {
    gst_element_message_full(GST_ELEMENT(element), GST_MESSAGE_ERROR, GST_LIBRARY_ERROR,
                             GST_LIBRARY_ERROR_FAILED, g_strdup(error.what()), nullptr, __FILE__,
                             G_STRFUNC, __LINE__);
  }
  return failure;
}

template <typename Body>
void guarded(gpointer element, const Body& body) noexcept {
  guarded(element, false, [&] {
    body();
    return true;
  });
}

}  // namespace ldoscene
