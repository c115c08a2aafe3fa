# SPDX-License-Identifier: LGPL-2.1-or-later
"""Clips that turn from day to night, and ways to look into recordings."""
import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(os.environ["LDOSCENE_SOURCE"])
DATA = Path(os.environ.get("LDOSCENE_DATA", "/nonexistent"))
DEBIAN_CLIP = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"

RATE = 10
DAY_FRAMES = 20
FRAMES = 60
KEYFRAME_INTERVAL = 5

ENCODERS = {
    "mjpeg.avi": "-c:v mjpeg -q:v 4 -pix_fmt yuvj420p",
    "h264.mp4": f"-c:v libx264 -preset veryfast -g {KEYFRAME_INTERVAL} -sc_threshold 0",
    "camera-h264.mkv": f"-c:v libx264 -preset ultrafast -g {KEYFRAME_INTERVAL}",
    "h265.mp4": "-c:v libx265 -preset ultrafast -x265-params"
                f" pools=none:keyint={KEYFRAME_INTERVAL}:scenecut=0:open-gop=0:log-level=error",
    "mpeg4-with-sound.avi": "-f lavfi -i sine -map 1 -map 0 -shortest -c:a pcm_s16le -q:v 4",
}

_folder = tempfile.TemporaryDirectory()


def ffmpeg(*arguments):
    done = subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)],
                          capture_output=True, check=False)
    assert done.returncode == 0 and not done.stderr, done.stderr.decode()
    return done.stdout


@functools.cache
def footage():
    """Real drives where the data folder is present, or else Debian's clip, turned dark."""
    if DATA.is_dir():
        day, night = DATA / "clips/dashcam-country-day.mp4", DATA / "clips/dashcam-city-night.mp4"
        darken = "null"
    else:
        day = night = DEBIAN_CLIP
        darken = "lutrgb=r=255*pow(val/255\\,4)*0.6:g=255*pow(val/255\\,4)*0.45:b=val/20"
    fit = f"fps={RATE},scale=480:272,setsar=1,trim=end_frame"
    path = Path(_folder.name, "footage.y4m")
    ffmpeg("-i", day, "-i", night, "-filter_complex",
           f"[0:v]{fit}={DAY_FRAMES}[a];[1:v]{fit}={FRAMES - DAY_FRAMES},{darken}[b];[a][b]concat",
           "-pix_fmt", "yuv420p", path)
    return path


@functools.cache
def clip(name):
    path = Path(_folder.name, name)
    ffmpeg("-i", footage(), *ENCODERS[name].split(), path)
    return path


@functools.cache
def jpeg_frames():
    stream = ffmpeg("-i", clip("mjpeg.avi"), "-c", "copy", "-f", "mjpeg", "-")
    return [frame + b"\xff\xd9" for frame in stream.split(b"\xff\xd9")[:-1]]


def frame_hashes(path):
    """One for each decoded frame. Any complaint of the decoder fails the test."""
    lines = ffmpeg("-i", path, "-map", "0:v", "-fps_mode", "passthrough", "-enc_time_base", "-1",
                   "-f", "framemd5", "-").decode().splitlines()
    return [line.split()[-1] for line in lines if not line.startswith("#")]


def grey_frames(path, width, height):
    pixels = ffmpeg("-i", path, "-s", f"{width}x{height}", "-fps_mode", "passthrough",
                    "-pix_fmt", "gray", "-f", "rawvideo", "-")
    size = width * height
    return [pixels[i:i + size] for i in range(0, len(pixels), size)]


def write_light_model(path, labels=None):
    """The built-in `light` as a user's file, with other names for its three labels."""
    model = json.loads((SOURCE / "core/model/builtin/light.json").read_text())
    model.pop("name", None)
    model["labels"] = labels or model["labels"]
    Path(path).write_text(json.dumps(model))
