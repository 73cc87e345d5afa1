#!/bin/sh
# package.sh DIST NAME: packs the core, its .info file, the command, the bundled games and the manual into target/package.
set -eu

name=$2-$(rustc -vV | sed -n 's/^host: //p')
folder=target/package/$name
rm -rf "$folder"
mkdir -p "$folder/scripts"
cp -R "$1"/quartet* "$1/test_roms" README.md LICENSE-* docs scripts/install.sh "$folder"
cp scripts/headless.cfg "$folder/scripts"
tar -C target/package -czf "$folder.tar.gz" "$name"
rm -rf "$folder"
echo "$folder.tar.gz"
