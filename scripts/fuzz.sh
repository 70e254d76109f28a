#!/usr/bin/env bash
# fuzz.sh [SECONDS [NAME...]]: runs the fuzzers in build/fuzz, or those named, each for some seconds.
# What they learn stays there for the next run.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-20}
names=("${@:2}")
((${#names[@]})) || mapfile -t names < <(basename -s .c fuzz/*.c)
work=$PWD/build/fuzz/work

# dictionary PATH...: the words of the short string literals in these sources, so it cannot fall behind them.
dictionary() {
    grep -rhoP --include='*.c' '^(?!#include).*' "$@" | grep -oP '"([^"\\]|\\.)*"' | grep -xP '"[\w .:@<>/-]{2,24}"' |
        tr -d '"' | tr ' ' '\n' | sed -n 's/^..\+$/"&"/p' | sort -u
}

for name in "${names[@]}"; do
    sources=(fuzz/support/sprites.c)
    seeds=("fuzz/seeds/$name" "fuzz/regressions/$name")
    public=${INLAY_TEST_DATA:-}/corpus
    case $name in
    decode) sources=(src/codec/read) seeds+=("$public"/formats/{png,bmp,tga,qoi,ninepatch,tiff}) ;;
    parts) sources=(src/codec/read) seeds+=("$public"/formats/{aseprite,psd,apng}) ;;
    atlas) sources=(src/import) seeds+=(tests/samples) ;;
    tps) sources=(src/import/tps.c) seeds+=(tests/samples) ;;
    project) sources+=(src/project src/model src/export/*.c) ;;
    edit | request) sources+=(editor src/project) ;;
    unity_meta) sources+=(src/export/formats/unity*.c) ;;
    earlier_output) sources+=(src/export/previous_output.c src/export/formats/{tiled*,starling,cocos2d}.c) ;;
    esac
    mkdir -p "$work/$name"
    folders=("$work/$name")
    for seed in "${seeds[@]}"; do
        [[ ! -d $seed ]] || folders+=("$(realpath "$seed")")
    done
    export INLAY_FUZZ_WORDS=$work/$name.dict
    dictionary "${sources[@]}" >"$INLAY_FUZZ_WORDS"
    echo "fuzz: $name for $seconds s"
    if ! "build/fuzz/harnesses/fuzz_$name" -max_total_time="$seconds" -max_len=8192 -timeout=25 -malloc_limit_mb=256 \
        -dict="$INLAY_FUZZ_WORDS" -artifact_prefix="$work/$name-" "${folders[@]}" 2>"$work/$name.log"; then
        tail -n 60 "$work/$name.log"
        exit 1
    fi
    tail -n 1 "$work/$name.log"
done
