#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Usage: [HOLD=SECONDS] record-by-light.sh SOURCE FOLDER
#
# Records each stretch of day, night or infrared to a file of its own (00000-day.mkv,
# 00001-night.mkv), with no re-encoding. Of H.264 and H.265, only the keyframes are decoded.
# SOURCE is a file, a V4L2 device, an HTTP MJPEG URL or an RTSP URL.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR
source "$here/source.sh"
[[ $# == 2 ]] || usage
hold=$(hold_time)
open_source "$1"
mkdir -p -- "$2"
cd -- "$2"

# Numbers go on from an earlier run.
last=$(find . -maxdepth 1 -name '*.mkv' | sed -n 's|^\./\([0-9]\{5\}\)-.*|\1|p' | sort | tail -n 1)
first=$((${last:+10#$last + 1} + 0))

# With async-handling, the analysis does not wait for the recorder, which waits for a decision.
launch "${stream[@]}" ! tee name=t \
  t. ! queue "${keyframes[@]}" ! ldoscene name=scene models=light ! fakesink async=false \
  t. ! "${long_queue[@]}" "${storable[@]}" \
  ! ldosceneprofile follow=scene "hold=$hold" max-wait=10000000000 \
  "location=$(quoted "$here/record-by-light.ini")" \
  ! splitmuxsink name=recorder muxer=matroskamux async-handling=true \
  location=%05d-unknown.mkv "start-index=$first"
