#!/bin/sh
# package.sh DIST NAME [TARGET]: packs the core, its .info file, the command, the bundled games and the manual into
# target/package. TARGET names the platform that DIST was built for, if that is not this one.
set -eu

name=$2-${3:-$(rustc -vV | sed -n 's/^host: //p')}
folder=target/package/$name
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder/scripts"
cp -R "$1"/quartet* "$1/test_roms" README.md LICENSE-* docs scripts/install.sh "$folder"
cp scripts/headless.cfg "$folder/scripts"
case $name in
    *-windows-*)
        archive=$name.zip
        (cd target/package && python3 -m zipfile -c "$archive" "$name")
        ;;
    *)
        archive=$name.tar.gz
        tar -C target/package -czf "target/package/$archive" "$name"
        ;;
esac
rm -rf "$folder"
echo "target/package/$archive"
