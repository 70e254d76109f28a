#!/usr/bin/env bash
# dependencies.sh TARGET [PACKAGE...]: builds that target's libraries of dependencies.txt, or only those named, from
# Debian's source packages, into a cache outside the checkout, where CMake finds them. It prints that folder.
# A library is built again when its line or the compiler changes. Remove the cache to take newer versions.
# shellcheck disable=SC2317,SC2034 # the lines of dependencies.txt use these functions and variables
set -euo pipefail
shopt -s extglob
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=packaging/private-apt.sh
source "$here/private-apt.sh"

later_release=trixie
common_flags=(-O2 -w -I. -DNDEBUG -ffunction-sections -fdata-sections -ffp-contract=off)
tags=(debian)
settings=()
cpp_flags=()
expat_entropy=()
case ${1:-} in
native)
    compiler=(gcc)
    prefix=$cache/linux-$(uname -m)
    ;;
linux-*-static | macos-*)
    tags=(portable "${1%%-*}" "$1")
    tools=$("$here/portable/tools.sh" "$1")
    prefix=$cache/$1
    compiler=("$tools/cc")
    archiver=$tools/ar
    cpp_flags=(-lc++) # for its headers
    expat_entropy=(-DXML_DEV_URANDOM)
    settings=(--toolchain "$here/portable/toolchain.cmake" "-DCMAKE_PREFIX_PATH=$prefix")
    ;;
windows)
    tags=(portable windows)
    compiler=(x86_64-w64-mingw32-gcc-posix)
    prefix=$cache/windows-x86_64
    settings=(--toolchain "$here/windows/toolchain.cmake" "-DCMAKE_PREFIX_PATH=$prefix")
    # GCC cannot align the stack for AVX on Windows, so aligned moves must not be used.
    common_flags+=("-Wa,-muse-unaligned-vector-move")
    ;;
wasm)
    tags=(portable wasm)
    prefix=$cache/generic-wasm32
    mapfile -t compiler <"$here/wasm/compile-flags.txt"
    compiler=(clang-19 "--sysroot=$prefix/sysroot" "${compiler[@]}")
    archiver=llvm-ar-19
    expat_entropy=(-DHAVE_ARC4RANDOM_BUF)
    cpp_flags=(-fno-exceptions -fno-rtti -isystem /usr/lib/llvm-19/include/wasm32-wasi/c++/v1 -include "$here/wasm/one_thread.h")
    settings=(--toolchain "$here/wasm/toolchain.cmake" "-DCMAKE_PREFIX_PATH=$prefix")
    ;;
*)
    echo "usage: dependencies.sh native|windows|wasm|linux-{x86_64,aarch64}-static|macos-{x86_64,arm64} [PACKAGE...]" >&2
    exit 2
    ;;
esac
[[ ${tags[0]} != debian ]] || common_flags+=(-fPIC -fvisibility=hidden -fstack-protector-strong -D_FORTIFY_SOURCE=2)
: "${archiver:=$("${compiler[@]}" -print-prog-name=ar)}"

case $("${compiler[@]}" -dumpmachine) in
x86_64*) astc_vectors=(-DASTCENC_SSE=20 -DASTCENC_NEON=0) ;;
aarch64* | arm64*) astc_vectors=(-DASTCENC_SSE=0 -DASTCENC_NEON=1) ;;
*) astc_vectors=(-DASTCENC_SSE=0 -DASTCENC_NEON=0) ;;
esac

# is_for TAG,TAG...: whether the target has one of these tags.
is_for() {
    local tag
    for tag in all "${tags[@]}"; do
        [[ ,$1, != *,$tag,* ]] || return 0
    done
    return 1
}

headers() {
    install -D -m 644 -t "$prefix/include/$1" "${@:2}"
}

# shellcheck disable=SC2086 # the sources and headers are patterns
compile() {
    printf '%s\n' $2 | xargs -P "$(nproc)" -I FILE "${compiler[@]}" "${common_flags[@]}" "-I$prefix/include" "${@:4}" -c FILE -o FILE.o
    printf '%s.o\n' $2 | xargs "$archiver" rcs built.a
    [[ -z $3 ]] || headers . $3
    mv built.a "$prefix/lib/lib$1.a"
}

# Only for the headers that it makes.
configure() {
    cmake -S . -B configured -G Ninja -Wno-dev --no-warn-unused-cli "${settings[@]}" \
        -DCMAKE_INSTALL_PREFIX=/ -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DBUILD_SHARED_LIBS=OFF "$@"
}

# A mirror may list an update whose source it does not hold.
fetch() {
    local version
    for version in $(apt-cache "${apt_options[@]}" madison "$1" | awk -v name="$1" '$1 == name { print $3 }' | sort -urV); do
        if apt-get "${apt_options[@]}" source -qq --only-source "$1=$version" >fetch.log 2>&1; then
            echo "$version"
            return
        fi
        echo "warning: the mirror lacks the source of $1 $version" >&2
    done
    return 1
}

fetch_from_later_release() (
    private_apt_open "$prefix/apt-$later_release" deb-src "$(dpkg --print-architecture)" "$later_release" >&2
    fetch "$1"
)

keep_licence() {
    local files
    mapfile -t files < <(compgen -G '@(LICEN[CS]E*|COPYING|PATENTS|README.ijg)' || echo debian/copyright)
    { echo "$1 $2" && echo && cat "${files[@]}"; } >"$prefix/licences/$1.txt"
}

build() {
    local version name=${1%/*} work=$prefix/work
    rm -rf "$work" && mkdir "$work" && cd "$work"
    if ! version=$({ [[ $1 != */$later_release ]] && fetch "$name"; } || fetch_from_later_release "$name"); then
        echo "error: the source of $name cannot be fetched" >&2
        return 1
    fi
    echo "Building for ${prefix##*/}: $name $version" >&2
    cd "$name"-*/
    keep_licence "$name" "$version"
    eval "$2" >"$work/build.log"
    cd "$prefix" && rm -rf "$work"
}

mkdir -p "$prefix"/{include,lib,licences,stamps}
exec 9>"$prefix/lock" && flock 9
while read -r -u 8 package systems recipe; do
    is_for "$systems" || continue
    [[ $# == 1 || " ${*:2} " == *" ${package%/*} "* ]] || continue
    stamp="$package $recipe ${common_flags[*]} ${compiler[*]:1} $("${compiler[@]}" -dumpversion)"
    if [[ $(cat "$prefix/stamps/${package%/*}" 2>/dev/null) != "$stamp" ]]; then
        [[ -v apt_options ]] || private_apt_open "$prefix/apt" deb-src "$(dpkg --print-architecture)" >&2
        build "$package" "$recipe"
        echo "$stamp" >"$prefix/stamps/${package%/*}"
    fi
done 8< <(grep -v '^#' "$here/dependencies.txt")
rm -rf "$prefix"/apt* # these name the mirror, whose address may hold a password
echo "$prefix"
