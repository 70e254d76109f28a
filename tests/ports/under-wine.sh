#!/usr/bin/env bash
# under-wine.sh COMMAND...: runs a command with INLAY leading to build/windows/inlay.exe under Wine.
# Wine gets a prefix of its own, whose server stays up meanwhile, since each cold start takes seconds.
#
# Should that server die, every program on it ends with status 0 and its work undone, so the command's results mean
# nothing and it starts over. A command that fails while the server lives is never repeated.
set -euo pipefail
folder=$(cd "$(dirname "$0")/../../build/windows" && pwd)
attempts=3

# Debian's `wine` is a script that is slower than some tests.
export WINE=/usr/lib/wine/wine64
[[ -x $WINE ]] || WINE=$(command -v wine)
export WINEPREFIX=$folder/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winebrowser.exe,winemenubuilder.exe,winedbg.exe='
export INLAY=$folder/inlay-under-wine INLAY_SYSTEM=windows
unset DISPLAY

# Debian's Wine fails one start in some thousands, when Linux puts its heap on a page that Windows fixes.
# With this threshold, glibc maps each block on its own and makes no such heap.
printf '#!/bin/sh\nMALLOC_MMAP_THRESHOLD_=0 exec "%s" "%s" "$@"\n' "$WINE" "$folder/inlay.exe" >"$INLAY"
chmod +x "$INLAY"
mkdir -p "$WINEPREFIX"

command_group=
stop_all() {
    [[ -z $command_group ]] || kill -KILL -- "-$command_group" 2>/dev/null || true
    wineserver --kill || true
    wineserver --wait
}
trap stop_all EXIT

for ((attempt = 1; attempt <= attempts; attempt++)); do
    stop_all
    wineserver --persistent </dev/null >"$folder/wine.log" 2>&1
    "$WINE" wineboot </dev/null >>"$folder/wine.log" 2>&1

    set -m # a group of its own, in which interrupts work as usual
    "$@" </dev/null &
    command_group=$!
    set +m
    wineserver --wait &
    server_ends=$!

    status=0
    wait -n -p first "$command_group" "$server_ends" || status=$?
    [[ $first == "$server_ends" ]] || exit "$status"
    echo "under-wine: Wine's own server died in attempt $attempt of $attempts. Its log:" >&2
    cat "$folder/wine.log" >&2
done
exit 1
