#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Usage: [MODELS=LIST] print-scenes.sh SOURCE
#
# Prints each model's first decision and each change, with its time in seconds.
# SOURCE is a file, a V4L2 device, an HTTP MJPEG URL or an RTSP URL.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$(realpath "$0")")/source.sh"
[[ $# -eq 1 ]] || usage
open_source "$1"

json_lines "${stream[@]}" "${readable[@]}" ! ldoscene ${MODELS:+"models=$(quoted "$MODELS")"} \
  ! ldoscenetext changes-only=true |
  jq --unbuffered --raw-output '.time as $time | .scenes | to_entries[] | select(.value.changed)
    | "\($time * 100 | round / 100) s\t\(.key): \(.value.label) (\(.value.confidence * 100 | floor)%)"'
