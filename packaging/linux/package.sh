#!/usr/bin/env bash
# Makes a relocatable tarball and a .deb of what is built in build/, and puts them in build/packages.
set -euo pipefail
shopt -s inherit_errexit extglob
cd "$(dirname "$0")/../.."
umask 022

version=$(build/inlay --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$PWD/build/packages/work
name=inlay-$version-linux-$(uname -m)

package_of() {
    dpkg-query -S "$1" 2>/dev/null | cut -d : -f 1 | head -n 1
}

add_documents() {
    local file package documents=$1/share/doc/inlay
    cp -r docs "$documents/manual"
    cp -r integrations "$documents/integrations"
    mkdir "$documents/licences" "$documents/example"
    cp -r examples/demo/{inlay.json,sprites} "$documents/example"
    while read -r file; do
        package=$(package_of "$file")
        cp "/usr/share/doc/$package/copyright" "$documents/licences/${package%-dev}.txt"
    done <build/installed/system-files.txt
    xargs -r -d '\n' cp -t "$documents/licences" < <(grep . build/installed/built-licences.txt)
}

# dpkg-shlibdeps wants to be run from a source package.
linked_packages() (
    mkdir -p "$work/source/debian" && cd "$work/source" && touch debian/control
    dpkg-shlibdeps -O "$1/bin/inlay" "$1"/lib*/libinlay.so.*.* | sed 's/^shlibs:Depends=//'
)

# The tarball cannot depend on packages, so it has a copy of each shared library but the C and C++ runtimes.
add_shared_libraries() {
    local shared library file
    shared=$(realpath "$1"/lib*/libinlay.so)
    mkdir "${shared%/*}/inlay"
    ldd "$1/bin/inlay" "$shared" | awk '$2 == "=>" { print $1, $3 }' | sort -u | while read -r library file; do
        [[ $library == lib@(c|m|stdc++|gcc_s).so.* ]] || cp "$file" "${shared%/*}/inlay/$library"
    done
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "$1/bin" "${shared%/*}")/inlay" "$1/bin/inlay"
    patchelf --set-rpath "\$ORIGIN/inlay" "$shared"
}

make_tarball() {
    mkdir "$work/tarball"
    cp -a "$1" "$work/tarball/$name"
    add_shared_libraries "$work/tarball/$name"
    tar -C "$work/tarball" --sort=name --owner=0 --group=0 --numeric-owner -czf "build/packages/$name.tar.gz" "$name"
}

make_deb() {
    local root=$work/deb
    mkdir -p "$root/DEBIAN"
    mv "$1" "$root/usr"
    mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
    mv "$root"/usr/share/doc/inlay/{LICENSE,copyright}
    gzip -9n "$root/usr/share/man/man1/inlay.1"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
    echo "libinlay ${version%%.*} inlay (>= $version)" >"$root/DEBIAN/shlibs"
    (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    local linked
    linked=$(linked_packages "$root/usr")
    cat >"$root/DEBIAN/control" <<END
Package: inlay
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The inlay authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: $linked
Recommends: librsvg2-2
Section: graphics
Priority: optional
Description: texture-atlas packer
 Packs sprites into atlases for game engines. This package holds the
 program, and the C library with its header.
END
    dpkg-deb --root-owner-group --build "$root" "build/packages/inlay_${version}_$architecture.deb" >/dev/null
}

rm -rf "$work"
cmake --install build --prefix "$work/$name" --strip >/dev/null
add_documents "$work/$name"
make_tarball "$work/$name"
make_deb "$work/$name"
rm -rf "$work"
echo "build/packages/$name.tar.gz"
echo "build/packages/inlay_${version}_$architecture.deb"
