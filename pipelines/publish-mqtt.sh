#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Usage: [MODELS=LIST] publish-mqtt.sh SOURCE CAMERA [MOSQUITTO_PUB OPTION]...
#
# Publishes the scene on each change and once a minute, as retained messages:
#   ldoscene/CAMERA/state         a JSON line with the camera's name and the time of day
#   ldoscene/CAMERA/availability  online, or offline (also as the last will)
# The options name the broker: -h HOST -p PORT -u USER -P PASSWORD.
# SOURCE is a file, a V4L2 device, an HTTP MJPEG URL or an RTSP URL.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$(realpath "$0")")/source.sh"
[[ $# -ge 2 ]] || usage
camera=$2
[[ $camera == +([^/+#]) ]] || fail "a camera's name in a topic cannot have /, + or #"
publish=(mosquitto_pub "${@:3}" --retain --qos 1)
availability=ldoscene/$camera/availability
# This also stops at once if the broker is out of reach.
"${publish[@]}" --topic "$availability" --message offline
open_source "$1"

# Repeating "online" mends it after a lost connection has set off the will.
report_availability() {
  { sed -u 's/.*/online/' && echo offline; } |
    "${publish[@]}" --topic "$availability" --stdin-line \
      --will-topic "$availability" --will-payload offline --will-retain --will-qos 1
}
exec {availability_pipe}> >(report_availability)
reporter=$!
trap 'exec {availability_pipe}>&-; wait "$reporter"' EXIT

json_lines "${stream[@]}" "${keyframes[@]}" ! ldoscene ${MODELS:+"models=$(quoted "$MODELS")"} \
  ! ldoscenetext changes-only=true heartbeat=60000000000 wall-clock=true \
  "camera=$(quoted "$camera")" |
  tee "/dev/fd/$availability_pipe" | "${publish[@]}" --topic "ldoscene/$camera/state" --stdin-line
