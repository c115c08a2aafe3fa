#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Runs the core's and the elements' tests and a short fuzzing pass under ASan and UBSan.
# Needs what `./setup.sh test` installs. Builds in build-sanitized/.
set -euo pipefail
cd "$(dirname "$0")/.."
./setup.sh need clang libclang-rt-dev

[[ -f build-sanitized/build.ninja ]] || CC=clang CXX=clang++ meson setup build-sanitized \
  -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 -Dfuzzers=true -Dtool=disabled \
  -Dtests=enabled
ninja -C build-sanitized -j "$(nproc)"
UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
  meson test -C build-sanitized --no-rebuild --print-errorlogs
