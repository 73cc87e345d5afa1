#!/bin/sh
# platforms.sh TARGET...: holds each target's build to the first, which must be this machine's own.
#
# Each runs the bundled games' scripts through its command. Then tests/platforms plays the games through its core, takes
# over the first target's states and saves a file. The pictures, the sound and the states must be the same bit for bit.
set -eu

work=target/platforms
reference=$1
rm -rf "$work"

# Wine 8 lacks a library that Rust's standard library loads.
prepare_wine() {
    scripts/need.sh wine
    export WINEPREFIX="$PWD/target/tools/wine" WINEDEBUG=-all WINEPATH="$PWD/target/tools/wine-libraries"
    mkdir -p "$WINEPATH"
    x86_64-w64-mingw32-gcc -shared -o "$WINEPATH/bcryptprimitives.dll" tests/platforms/bcryptprimitives.c -ladvapi32
}

for target; do
    runner='' exe=''
    case $target in
        "$reference") ;;
        aarch64-*)
            scripts/need.sh qemu-aarch64 /usr/aarch64-linux-gnu
            runner="qemu-aarch64 -L /usr/aarch64-linux-gnu"
            ;;
        armv7-*)
            scripts/need.sh qemu-arm /usr/arm-linux-gnueabihf
            runner="qemu-arm -L /usr/arm-linux-gnueabihf"
            ;;
        *-windows-*)
            prepare_wine
            runner=wine exe=.exe
            ;;
    esac
    dist=target/$target/dist
    mkdir -p "$work/$target"

    for script in tests/games/*/*.keys; do
        game=${script#tests/games/}
        echo "$target: ${game%.keys}"
        $runner "$dist/quartet$exe" run "$dist/test_roms/${game%.keys}" --keys "$script" --frames 200000 \
            >"$work/output" 2>"$work/log" || { cat "$work/log"; exit 1; }
        grep -h 'summary:' "$work/log" | cat - "$work/output" >>"$work/$target/scripts.txt"
    done

    CARGO_TARGET_DIR=target scripts/cross.sh build "$target" --release --manifest-path tests/platforms/Cargo.toml
    $runner "target/$target/release/platforms$exe" "$dist" "$work/$target" "$work/$reference"
    diff -r -x saves "$work/$reference" "$work/$target"
    echo "$target: the same as $reference"
done
