#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Usage: [HOLD=SECONDS] [MODELS=light,road] split-drive.sh SOURCE FOLDER
#
# Cuts a drive into a file for each scene (scene-000.mkv, ...), with no re-encoding and with the
# labels as a subtitle track. Writes the whole timeline to scenes.vtt, and prints the seconds that
# each label lasted. SOURCE is a file, a V4L2 device, an HTTP MJPEG URL or an RTSP URL.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR
source "$here/source.sh"
[[ $# == 2 ]] || usage
refuse_to_overwrite "$2/scene-000.mkv"
hold=$(hold_time)
open_source "$1"
mkdir -p -- "$2"

# One profile a model, so that a change in any of them starts a file.
models=${MODELS:-light,road}
splitters=()
IFS=, read -ra names <<<"${models// /}"
for name in "${names[@]}"; do
  splitters+=(! ldosceneprofile follow=scene "model=$(quoted "$(basename "$name" .json)")"
    "hold=$hold" "location=$(quoted "$here/split-drive.ini")")
done

# Ctrl-C ends the pipeline, and the summary still follows.
trap : INT
launch "${stream[@]}" ! tee name=t \
  splitmuxsink name=recorder muxer=matroskamux async-handling=true \
  "location=$(quoted "${2//%/%%}/scene-%03d.mkv")" \
  t. ! queue "${readable[@]}" ! ldoscene name=scene "models=$(quoted "$models")" \
  ! ldoscenetext format=webvtt ! filesink "location=$(quoted "$2/scenes.vtt")" async=false \
  t. ! "${long_queue[@]}" "${storable[@]}" "${splitters[@]}" ! tee name=parts \
  parts. ! ldoscenetext follow=scene format=text changes-only=true heartbeat=500000000 \
  ! queue ! recorder.subtitle_0 \
  parts. ! queue ! recorder.video

LC_ALL=C awk '
  function seconds(time, part) {
    split(time, part, ":")
    return part[1] * 3600 + part[2] * 60 + part[3]
  }
  $2 == "-->" { span = seconds($3) - seconds($1) }
  /: / {
    gsub(/&lt;/, "<"); gsub(/&gt;/, ">"); gsub(/&amp;/, "\\&")
    total[$0] += span
  }
  END { for (label in total) printf "%s\t%.1f s\n", label, total[label] }
' <"$2/scenes.vtt" | sort | tee -- "$2/summary.txt"
