#!/usr/bin/env bash
# archive.sh PROGRAM LIBRARIES: puts a self-contained program, the manual, an example and the licences in an archive in
# build/packages. LIBRARIES is the folder that dependencies.sh printed, whose name is the target's.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

program=$1 libraries=$2 target=${2##*/}
name=inlay-$(sed -n 's/^#define INLAY_VERSION "\(.*\)"/\1/p' include/inlay.h)-$target
work=$(dirname "$program")
folder=$work/$name

add_mingw_licences() {
    cp /usr/share/doc/mingw-w64-common/copyright "$folder/licences/mingw-w64.txt"
    cp /usr/share/doc/gcc-mingw-w64-base/copyright "$folder/licences/gcc-runtime.txt"
}

add_zig_licences() {
    local sources part
    sources=$("$libraries/tools/env" | sed -n 's/^ *\.lib_dir = "\(.*\)",$/\1/p')
    for part in libcxx libcxxabi libunwind; do
        cp "$sources/$part/LICENSE.TXT" "$folder/licences/$part.txt"
    done
    [[ $target != linux-* ]] || cp "$sources/libc/musl/COPYRIGHT" "$folder/licences/musl.txt"
    # Zig's own runtime has the same licence as inlay, and not every package of Zig has a copy.
    sed 's/^Copyright .*/Copyright (c) Zig contributors/' LICENSE >"$folder/licences/zig-runtime.txt"
}

rm -rf "$folder" && mkdir -p "$folder/example" build/packages
cp -r "$program" CHANGELOG.md docs integrations "$libraries/licences" "$folder"
cp -r examples/demo/{inlay.json,sprites} "$folder/example"
cp LICENSE "$folder/licences/inlay.txt"

if [[ $target == windows-* ]]; then
    archive=$PWD/build/packages/$name.zip
    cp packaging/windows/README.txt "$folder"
    add_mingw_licences
    rm -f "$archive"
    (cd "$work" && zip -q -r -9 -X "$archive" "$name")
else
    archive=$PWD/build/packages/$name.tar.gz
    cp packaging/portable/README.txt "$folder"
    add_zig_licences
    tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner -czf "$archive" "$name"
fi
rm -rf "$folder"
echo "${archive#"$PWD/"}"
