#!/bin/sh
# SPDX-License-Identifier: LGPL-2.1-or-later
# Builds against conda-forge's GStreamer 1.28 and runs the suites that use GStreamer.
# Needs micromamba. Usage: run-on-gstreamer-1.28.sh [WORK_FOLDER [SUITE...]]
set -eu
source=$(realpath "$(dirname "$0")/../..")
work=$(realpath -m "${1:-$source/build-gstreamer-1.28}")
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- elements consumers pipelines
prefix=$work/prefix

[ -d "$prefix" ] || micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge \
  gstreamer=1.28 gst-plugins-base gst-plugins-good gst-plugins-bad gst-plugins-ugly gst-libav

# Only GStreamer's programs go on the path: the compiler, Meson and Python stay the system's.
mkdir -p "$work/bin"
ln -sf "$prefix"/bin/gst-* "$work/bin"
export PATH="$work/bin:$PATH"

[ -d "$work/build" ] || meson setup "$work/build" "$source" -Dwerror=true \
  --pkg-config-path "$prefix/lib/pkgconfig,$prefix/share/pkgconfig"
meson compile -C "$work/build" gstldoscene gst/tool/ldoscene:executable
for suite; do
  meson test -C "$work/build" --print-errorlogs --suite "$suite"
done
