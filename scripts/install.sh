#!/bin/sh
# install.sh [FOLDER]: copies the core and its .info file from FOLDER (this script's own by default) to where the
# player's RetroArch looks for them, and links the command into ~/.local/bin. CORES_DIR, INFO_DIR and BIN_DIR name other
# places.
set -eu

from=${1:-$(dirname "$0")}
default=${XDG_CONFIG_HOME:-$HOME/.config}/retroarch
[ "$(uname -s)" != Darwin ] || default="$HOME/Library/Application Support/RetroArch"

config=$default/retroarch.cfg
for folder in "$default" "$default/config" "$HOME/.var/app/org.libretro.RetroArch/config/retroarch" \
    "$HOME/snap/retroarch/current/.config/retroarch"; do
    if [ -f "$folder/retroarch.cfg" ]; then
        config=$folder/retroarch.cfg
        break
    fi
done
# RetroArch starts a new configuration from the system's.
if [ ! -f "$config" ]; then
    mkdir -p "$default"
    cp /etc/retroarch.cfg "$config" 2>/dev/null || : >"$config"
fi

writable() {
    mkdir -p "$1" 2>/dev/null && [ -w "$1" ]
}

# folder_for KEY: the folder that the configuration names. If it names none, it is given one of the player's own.
folder_for() {
    folder=$(sed -n "s/^$1 *= *\"\{0,1\}\([^\"]*\)\"\{0,1\}.*/\1/p" "$config" | head -n 1)
    case $folder in
        "~"*) folder=$HOME${folder#"~"} ;;
        "" | default)
            folder=$(dirname "$config")/cores
            { grep -v "^$1 *=" "$config" || true; echo "$1 = \"$folder\""; } >"$config.new"
            mv "$config.new" "$config"
            ;;
    esac
    echo "$folder"
}

# put FILE FOLDER: by way of a new name, since a running RetroArch has the old file mapped.
put() {
    sudo=
    if ! writable "$2"; then
        echo "$2 belongs to the system, so this needs sudo. To install elsewhere, set CORES_DIR and INFO_DIR."
        sudo=sudo
    fi
    target=$2/$(basename "$1")
    $sudo mkdir -p "$2"
    $sudo cp "$1" "$target.new"
    $sudo mv "$target.new" "$target"
    # A stale cache would hide the new .info file, and with it save states.
    $sudo rm -f "$2/core_info.cache"
    echo "Installed $target"
}

cores=${CORES_DIR:-$(folder_for libretro_directory)}
info=${INFO_DIR:-$(folder_for libretro_info_path)}
for suffix in so dylib dll; do
    [ ! -f "$from/quartet_libretro.$suffix" ] || put "$from/quartet_libretro.$suffix" "$cores"
done
put "$from/quartet_libretro.info" "$info"

# With --retroarch the command looks for the core beside itself, so the two stay together and a link leads to them.
if [ -f "$from/quartet" ]; then
    commands=${BIN_DIR:-$HOME/.local/bin}
    put "$from/quartet" "$cores"
    mkdir -p "$commands"
    ln -sf "$(cd "$cores" && pwd)/quartet" "$commands/quartet"
    echo "Installed $commands/quartet"
fi
