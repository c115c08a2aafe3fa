#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Cross-builds the core for aarch64, with NEON, and runs its tests under qemu in build-aarch64/.
# The Arm libraries are unpacked there, so the system gains no second architecture.
set -euo pipefail
cd "$(dirname "$0")/.."
./setup.sh need g++ meson pkgconf g++-aarch64-linux-gnu qemu-user

work=$PWD/build-aarch64
root=$work/root
if [[ ! -f $work/build/build.ninja ]]; then
  mkdir -p "$work/apt/lists/partial" "$root"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
  (cd "$work/apt" && "${apt[@]}" download libjpeg62-turbo{,-dev} libhwy{1,-dev} libgtest-dev \
    nlohmann-json3-dev)
  for package in "$work"/apt/*.deb; do
    dpkg-deb --extract "$package" "$root"
  done
  libraries=$root/usr/lib/aarch64-linux-gnu
  cat >"$work/cross.ini" <<END
[binaries]
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', '-E', 'LD_LIBRARY_PATH=$libraries']
[properties]
sys_root = '$root'
pkg_config_libdir = ['$libraries/pkgconfig', '$root/usr/share/pkgconfig']
[built-in options]
cpp_args = ['-isystem', '$root/usr/include', '-isystem', '$root/usr/include/aarch64-linux-gnu']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'cortex-a72'
endian = 'little'
END
  meson setup "$work/build" --cross-file "$work/cross.ini" -Dplugin=disabled -Dtests=enabled \
    -Dwerror=true
fi
meson test -C "$work/build" --print-errorlogs --suite core
