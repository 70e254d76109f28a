#!/usr/bin/env bash
# tools.sh TARGET: writes the compilers and archiver of a portable program, as scripts that call Zig, and prints where.
set -euo pipefail
# shellcheck source=packaging/private-apt.sh
source "$(dirname "$0")/../private-apt.sh"

# musl, since glibc is LGPL. macOS 11 is the first for Apple's processors, and the oldest that libuv runs on.
case $1 in
linux-x86_64-static) triple=x86_64-linux-musl ;;
linux-aarch64-static) triple=aarch64-linux-musl ;;
macos-x86_64) triple=x86_64-macos.11.0 ;;
macos-arm64) triple=aarch64-macos.11.0 ;;
*)
    echo "error: there is no target $1; docs/install.md lists them" >&2
    exit 2
    ;;
esac
if ! zig=$(PATH=$PATH:$cache/zig/bin command -v zig); then
    echo "error: this needs Zig 0.15 on the PATH" >&2
    exit 1
fi

tools=$cache/$1/tools
mkdir -p "$tools"

# Renamed into place, since another build may be running the tool.
write_tool() {
    printf '#!/bin/sh\nZIG_GLOBAL_CACHE_DIR="%s" ZIG_LOCAL_CACHE_DIR="%s" exec "%s" %s "$@"\n' \
        "$cache/zig-cache" "$cache/zig-cache" "$zig" "$*" >"$tools/$1.$$"
    chmod +x "$tools/$1.$$"
    mv "$tools/$1.$$" "$tools/$1"
}

# Zig builds its C and C++ libraries anew for each way of linking, so every link is stripped and unsanitised.
for compiler in cc c++; do
    write_tool "$compiler" -target "$triple" -s -g0 -fno-sanitize=undefined
done
for tool in ar ranlib env; do
    write_tool "$tool"
done
echo "$tools"
