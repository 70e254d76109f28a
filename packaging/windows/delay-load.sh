#!/usr/bin/env bash
# delay-load.sh ARCHIVE DLL...: writes libNAME-delayed.a beside the archive for each DLL. Linked in place of the usual
# import library, it loads that DLL at the archive's first call into it, and not at the start of every run.
set -euo pipefail
tool=x86_64-w64-mingw32

for dll in "${@:2}"; do
    exported=$("$tool-nm" "$("$tool-gcc-posix" "-print-file-name=lib$dll.a")" | sed -n 's/.* I __imp_//p')
    {
        echo "LIBRARY $dll.dll"
        echo EXPORTS
        "$tool-nm" -u "$1" | sed -En 's/.* U (__imp_)?//p' | sort -u | grep -Fx "$exported"
    } >"$dll.def"
    "$tool-dlltool" --input-def "$dll.def" --output-delaylib "${1%/*}/lib$dll-delayed.a"
done
