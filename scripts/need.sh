#!/bin/sh
# need.sh PROGRAM...: installs those that are missing with apt, or elsewhere says what to install. A folder stands for
# the C library of another platform.
set -eu

packages=
for program; do
    if command -v "$program" >/dev/null 2>&1 || [ -d "$program/lib" ]; then
        continue
    fi
    case $program in
        cc) packages="$packages build-essential" ;;
        Xvfb) packages="$packages xvfb libgl1-mesa-dri" ;;
        python3) packages="$packages python3-venv" ;;
        qemu-*) packages="$packages qemu-user" ;;
        wine) packages="$packages wine wine64" ;;
        x86_64-w64-mingw32-gcc) packages="$packages gcc-mingw-w64-x86-64-win32" ;;
        /usr/aarch64-linux-gnu) packages="$packages libc6-arm64-cross" ;;
        /usr/arm-linux-gnueabihf) packages="$packages libc6-armhf-cross" ;;
        *) packages="$packages $program" ;;
    esac
done
[ -n "$packages" ] || exit 0

if ! command -v apt-get >/dev/null 2>&1; then
    echo "Please install these (the names are Debian's), then try again:$packages" >&2
    exit 1
fi
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing:$packages"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one word a package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
