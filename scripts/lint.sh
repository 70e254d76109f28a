#!/usr/bin/env bash
# Runs the linters and type checkers on the files named, or on every file of the project.
# shellcheck disable=SC2317 # functions are called through check
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/tools/bin:$PWD/build/actionlint/bin:$PWD/node_modules/.bin:$PATH

if (($#)); then
    files=("$@")
else
    mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

status=0

# check PATTERN COMMAND...: runs the command on the files whose paths match, if there are any.
check() {
    local pattern=$1 chosen
    shift
    mapfile -t chosen < <(printf '%s\n' "${files[@]}" | grep -P "$pattern")
    if ((${#chosen[@]})); then
        echo "lint: $* (${#chosen[@]} files)"
        "$@" "${chosen[@]}" || status=1
    fi
}

clang_tidy() {
    # A debug build, so that the analyser learns from the assertions.
    cmake -S . -B build/lint -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DINLAY_TESTS=ON \
        -DINLAY_FUZZERS=ON -DINLAY_WERROR=ON >/dev/null
    # One file a run, since the va_list checks of clang-tidy 14 misfire after the first.
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet 2> >(grep -v 'generated\.$' >&2)
}

# Without the sysroot, clang-tidy finds MinGW's headers only where its compiler is installed too.
clang_tidy_for_windows() {
    printf '%s\0' "$@" | xargs -0 -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- --target=x86_64-w64-mingw32 \
        --sysroot=/usr -std=c11 -Iinclude -Isrc -I. -D_WIN32_WINNT=0x0A00 2> >(grep -v 'generated\.$' >&2)
}

clang_tidy_for_wasm() {
    local libraries
    libraries=$(packaging/dependencies.sh wasm) &&
        printf '%s\0' "$@" | xargs -0 -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- --target=wasm32-wasi -pthread -msimd128 \
            -isystem "$libraries/sysroot/include/wasm32-wasi-threads" -isystem "$libraries/include" \
            -std=c11 -Iinclude -Isrc -I. -D_GNU_SOURCE 2> >(grep -v 'generated\.$' >&2)
}

# Each folder is a program of its own.
type_check() {
    local folder
    for folder in $(dirname "$@" | sort -u); do
        mypy --cache-dir build/mypy --no-error-summary "$folder"/*.py || return 1
    done
}

# The layers are checked as a whole, whichever files are named.
check_layers() {
    python3 scripts/layers.py
}

# The core is checked as a whole too, in a build of its own: the fuzzers' counters in build/lint are writable data.
check_core_symbols() {
    cmake -S . -B build/symbols -G Ninja -DCMAKE_BUILD_TYPE=Debug >/dev/null &&
        cmake --build build/symbols --target inlay_core inlay_editor_core -- --quiet &&
        python3 scripts/core_symbols.py build/symbols/libinlay_{core,editor_core}.a
}

# The page's modules are checked together, whichever of them are named.
type_check_page() {
    tsc --project editor
}

type_check_site() {
    tsc --project editor/browser && tsc --project editor/browser/worker
}

# The types of the options are made from the schema.
type_check_package() {
    node packaging/npm/project_types.js && tsc --project js && tsc --project packaging
}

check '\.(c|cpp|h)$' clang-format --dry-run --Werror
check '^(src|host|cli|editor)/.*\.[ch]$|^CONTRIBUTING\.md$' check_layers
check '^(src|editor/core)/.*\.(c|cpp|h)$|^scripts/core_symbols\.py$' check_core_symbols
check '^(?!.*/(windows|wasm|binding)/).*\.(c|cpp)$' clang_tidy
check '/windows/.*\.c$' clang_tidy_for_windows
check '/(wasm|binding)/.*\.c$|/adler32\.c$' clang_tidy_for_wasm
check '\.py$' ruff check --quiet --no-cache
check '\.py$' ruff format --check --quiet --no-cache
check '^(?!tests/).*\.py$' type_check
check '\.m?js$' eslint --max-warnings 0
check '^(editor|js|packaging|bench|tests/(editor|npm|vite)|examples/(pixi|phaser))/.*\.([jt]s|css|html)$' prettier --check --log-level warn
check '^editor/web/.*\.js$' type_check_page
check '^editor/browser/.*\.[jt]s$' type_check_site
check '^(js|packaging)/.*\.[jt]s$' type_check_package
check '\.sh$|^\.ci/run$' shellcheck -x
if command -v actionlint >/dev/null; then
    check '^\.github/workflows/' actionlint
else
    echo "lint: actionlint is not installed, so the workflows are not checked"
fi
exit "$status"
