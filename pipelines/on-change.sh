#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Usage: [MODELS=LIST] on-change.sh SOURCE COMMAND [ARGUMENT]...
#
# Runs "COMMAND ARGUMENT... MODEL LABEL PREVIOUS-LABEL" at each first decision and each change.
# No shell reads the labels. SOURCE is a file, a V4L2 device, an HTTP MJPEG URL or an RTSP URL.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$(realpath "$0")")/source.sh"
[[ $# -ge 2 ]] || usage
command -v -- "$2" >/dev/null || fail "there is no command $2"
open_source "$1"

json_lines "${stream[@]}" "${keyframes[@]}" ! ldoscene ${MODELS:+"models=$(quoted "$MODELS")"} \
  ! ldoscenetext changes-only=true |
  jq --unbuffered --join-output '.scenes | to_entries[] | select(.value.changed)
    | (.key, .value.label, .value["previous-label"]) + "\u0000"' |
  while IFS= read -rd '' model && IFS= read -rd '' label && IFS= read -rd '' previous; do
    "${@:2}" "$model" "$label" "$previous" </dev/null || echo "$2 failed with status $?" >&2
  done
