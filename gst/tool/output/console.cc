// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tool/output/console.h"

#include <glib.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <system_error>

#include "ldoscene/frame.h"
#include "tool/text.h"

namespace ldoscene {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kRedrawTime = std::chrono::milliseconds(100);

std::mutex console_mutex;  // guards the streams and the two below
bool progress_is_shown = false;
Clock::time_point last_drawn = Clock::now();

void erase_progress() {
  if (std::exchange(progress_is_shown, false)) {
    std::fputs("\r\033[K", stderr);
  }
}

size_t width_of(const std::string& utf8) {
  size_t width = 0;
  for (const char* at = utf8.c_str(); *at != '\0'; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
  }
  return width;
}

}  // namespace

void print(std::string_view text) {
  const std::lock_guard lock(console_mutex);
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the output: " + std::generic_category().message(errno));
  }
}

void warn(std::string_view message) {
  const std::lock_guard lock(console_mutex);
  erase_progress();
  std::fprintf(stderr, "ldoscene: %s\n", printable(message).c_str());
}

void show_progress(const char* stage, size_t done, size_t total) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal) {
    return;
  }
  const std::lock_guard lock(console_mutex);
  if (done >= total) {
    erase_progress();
  } else if (Clock::now() - last_drawn >= kRedrawTime) {
    std::fprintf(stderr, "\r%s: %zu of %zu\033[K", stage, done, total);
    progress_is_shown = true;
    last_drawn = Clock::now();
  }
}

std::string columns(const std::vector<TextRow>& rows, size_t left_columns) {
  std::vector<size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], width_of(printable(row[i])));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - width_of(cell), ' ');
      text += (i > 0 ? "  " : "") + (i < left_columns ? cell + padding : padding + cell);
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace ldoscene
