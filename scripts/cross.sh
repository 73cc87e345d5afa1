#!/bin/sh
# cross.sh build|check TARGET [ARGUMENT...]: runs cargo for a target, with tools that it puts in target/tools.
#
# Linux targets are linked by Zig, which can link against an older glibc than the host's. If Rust lacks the target's
# standard library, conda-forge's Rust builds it from source where micromamba is installed, and else rustup fetches it.
set -eu

OLDEST_GLIBC=2.28
CONDA_RUST=1.94.0

verb=$1
target=$2
shift 2
scripts=$(cd "$(dirname "$0")" && pwd)
tools=$(dirname "$scripts")/target/tools

has_library() {
    [ -d "$(rustc --print target-libdir --target "$target")" ]
}

if ! has_library && [ ! -d "$tools/rust" ]; then
    if command -v micromamba >/dev/null 2>&1; then
        micromamba create -y -q -p "$tools/rust" -c conda-forge rust=$CONDA_RUST rust-src=$CONDA_RUST
    else
        rustup target add "$target"
    fi
fi
if ! has_library; then
    export PATH="$tools/rust/bin:$PATH" RUSTC_BOOTSTRAP=1
    set -- -Zbuild-std=std,panic_unwind "$@"
fi

case $verb:$target in
    build:*-linux-gnu*)
        if [ ! -x "$tools/zig/bin/cargo-zigbuild" ]; then
            "$scripts/need.sh" python3
            python3 -m venv "$tools/zig"
            "$tools/zig/bin/pip" install -q ziglang==0.14.1 cargo-zigbuild==0.20.1
        fi
        export PATH="$tools/zig/bin:$PATH"
        exec cargo-zigbuild zigbuild --target "$target.$OLDEST_GLIBC" "$@"
        ;;
    build:x86_64-pc-windows-gnu) "$scripts/need.sh" x86_64-w64-mingw32-gcc ;;
esac
exec cargo "$verb" --target "$target" "$@"
