# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# shellcheck disable=SC2034  # the recipes use the variables
# Shared by the recipes: turns a file, a camera or a URL into the start of a pipeline.

# Prints the comment at the top of the recipe.
usage() {
  sed -n '3,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Any text as one value for gst-launch.
quoted() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

# open_source SOURCE sets these parts of a pipeline, as arrays:
#   stream     the video as it comes, with no decoding
#   readable   from there to what ldoscene reads: JPEG stays as it is
#   keyframes  the same, but decodes only the keyframes of H.264 and H.265
#   pixels     from what ldoscene reads to raw video
#   storable   from `stream` to what a file can hold: only raw video is encoded
open_source() {
  local known='image/jpeg;video/x-h264;video/x-h265' origin
  case ${1,,} in
    rtsp://* | rtsps://*)
      origin=(rtspsrc "location=$(quoted "$1")" protocols=tcp latency=500
        ! 'application/x-rtp,media=video')
      stream=("${origin[@]}" ! parsebin) ;;
    http://* | https://*)
      origin=(souphttpsrc "location=$(quoted "$1")" is-live=true do-timestamp=true
        ! multipartdemux ! image/jpeg ! jpegparse)
      stream=("${origin[@]}") ;;
    *)
      if [[ -c $1 ]]; then
        origin=(v4l2src "device=$(quoted "$(realpath -- "$1")")" ! "$known;video/x-raw")
        stream=("${origin[@]}" ! parsebin)
      elif [[ -f $1 ]]; then
        origin=(filesrc "location=$(quoted "$(realpath -- "$1")")")
        stream=("${origin[@]}" ! parsebin)
      else
        fail "$1 is not a file, a camera, or an HTTP or RTSP URL"
      fi ;;
  esac
  stream+=(! "$known")

  # One frame tells the codec.
  local codec
  codec=$(gst-launch-1.0 -v "${stream[@]}" ! fakesink name=probe num-buffers=1 2>/dev/null |
    sed -n 's|.*:probe.GstPad:sink: caps = [a-z]*/\(x-\)\{0,1\}\([a-z0-9]*\).*|\2|p' | tail -n 1) ||
    true
  readable=() keyframes=() pixels=() storable=()
  case $codec in
    jpeg)
      pixels=(! jpegdec) ;;
    h264 | h265)
      readable=(! "${codec}parse" ! "avdec_$codec")
      # More threads would hold back a keyframe each.
      keyframes=(! identity drop-buffer-flags=delta-unit ! "avdec_$codec" max-threads=1)
      storable=(! "${codec}parse")
      ;;
    *)
      stream=("${origin[@]}" ! decodebin ! videoconvert ! video/x-raw)
      storable=(! jpegenc) ;;
  esac
}

# Runs a pipeline. Ctrl-C ends it with every file complete.
launch() {
  gst-launch-1.0 -q -e "$@"
}

# Runs a pipeline that ends in ldoscenetext. Nothing but its lines reaches standard output.
json_lines() {
  launch "$@" ! fdsink fd=3 sync=false 3>&1 1>&2
}

# HOLD, in seconds, as nanoseconds.
hold_time() {
  [[ ${HOLD:-0} =~ ^([0-9]+)([.,]([0-9]*))?$ ]] || fail "HOLD is a number of seconds, not $HOLD"
  local fraction=${BASH_REMATCH[3]}000000000
  echo $((10#${BASH_REMATCH[1]}${fraction:0:9}))
}

refuse_to_overwrite() {
  [[ ! -f $1 ]] || fail "$1 is there already; remove it or choose another name"
}
