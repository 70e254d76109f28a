#!/usr/bin/env bash
# under-tsan.sh PROGRAM COMMAND...: runs a command that tests PROGRAM, an inlay built with ThreadSanitizer.
# GCC 12's cannot start where addresses are as random as recent kernels may make them.
set -euo pipefail
program=$1
shift

if setarch -R true 2>/dev/null; then
    exec setarch -R "$@"
fi

# Each start draws new addresses, so one success proves little.
for _ in {1..30}; do
    if ! complaint=$("$program" --version 2>&1); then
        if [[ -n $complaint && $complaint != *"unexpected memory mapping"* ]]; then
            break # a fault of the program's own, which the tests will show
        fi
        cat >&2 <<EOF
error: not run: $*
ThreadSanitizer cannot start here: ${complaint:-it crashed}
It needs less random addresses, and \`setarch -R\` is missing or refused. Start the container with
\`--security-opt seccomp=unconfined\`, or run \`sysctl vm.mmap_rnd_bits=28\` on its host.
EOF
        exit 1
    fi
done
exec "$@"
