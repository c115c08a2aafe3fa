#!/bin/sh
# SPDX-License-Identifier: LGPL-2.1-or-later
# Runs the elements' threading tests under ThreadSanitizer. Usage: run-with-tsan.sh [BUILD_FOLDER]
set -eu
source=$(realpath "$(dirname "$0")/../..")
build=${1:-$source/build-tsan}

[ -d "$build" ] || meson setup "$build" "$source" -Db_sanitize=thread -Doptimization=1 -Ddebug=true \
  -Dtool=disabled -Doverlay=disabled
ninja -C "$build" tests/elements/element-tests tests/consumers/consumer-tests
# GLib unlocks by a tail call, which escapes the suppressions and looks like a stray unlock.
TSAN_OPTIONS="halt_on_error=1 report_mutex_bugs=0 suppressions=$source/tests/elements/tsan.supp" \
  meson test -C "$build" --no-rebuild --print-errorlogs element-threads consumers \
  --test-args=--gtest_filter='Threads.*'
