#!/usr/bin/env bash
# zip.sh LIBRARIES: puts build/windows/inlay.exe, the manual, an example and the licences in a portable zip.
set -euo pipefail
cd "$(dirname "$0")/../.."

name=inlay-$(sed -n 's/^#define INLAY_VERSION "\(.*\)"/\1/p' include/inlay.h)-windows-x86_64
folder=build/windows/$name
rm -rf "$folder" && mkdir -p "$folder/example" build/packages

cp -r build/windows/inlay.exe packaging/windows/README.txt CHANGELOG.md docs integrations "$1/licences" "$folder"
cp -r examples/demo/{inlay.json,sprites} "$folder/example"
cp LICENSE "$folder/licences/inlay.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$folder/licences/mingw-w64.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$folder/licences/gcc-runtime.txt"

rm -f "build/packages/$name.zip"
(cd build/windows && zip -q -r -9 -X "../packages/$name.zip" "$name")
rm -rf "$folder"
echo "build/packages/$name.zip"
