#!/usr/bin/env bash
# under-wine.sh COMMAND...: runs pytest with INLAY leading to build/windows/inlay.exe under Wine.
# This makes a prefix, from which tests/support/wine_server.py starts a server for each of pytest's workers.
set -euo pipefail
folder=$(cd "$(dirname "$0")/../../build/windows" && pwd)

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

"$WINE" wineboot </dev/null >"$folder/wine.log" 2>&1
wineserver --wait
WINE_TEMPLATE=$WINEPREFIX exec "$@"
