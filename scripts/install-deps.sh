#!/usr/bin/env bash
# Installs the Debian packages that the named groups need and that are missing, and says so.
# The group "build" also has a few libraries that are built from source.
# On other systems it names them. With --list first, it only prints them.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=packaging/private-apt.sh
source packaging/private-apt.sh

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev cmake ninja-build pkg-config dpkg-dev xz-utils bzip2
        echo libdeflate-dev libxxhash-dev libutf8proc-dev libpcre2-dev liblua5.4-dev libexpat1-dev libcivetweb-dev
        echo libwebp-dev libjpeg-dev libgif-dev liblcms2-dev librsvg2-dev
        echo libtiff-dev zlib1g-dev libzstd-dev liblzma-dev liblerc-dev
        ;;
    test) echo git libcmocka-dev libspng-dev python3-pytest python3-pytest-xdist python3-pil python3-numpy python3-jsonschema python3-yaml imagemagick astcenc librsvg2-bin ;;
    engines)
        echo chromium
        echo mono-mcs libnewtonsoft-json5.0-cil
        command -v rustc >/dev/null || echo rustc
        echo debootstrap love godot3 godot3-server tiled libsdl2-dev libsdl2-image-dev g++ xvfb xauth libgl1-mesa-dri libglx-mesa0
        ;;
    windows) echo gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix cmake ninja-build dpkg-dev xz-utils bzip2 zip ;;
    wasm) echo clang-19 lld-19 llvm-19 libclang-rt-19-dev-wasm32 libc++-19-dev-wasm32 libc++abi-19-dev-wasm32 binaryen cmake ninja-build dpkg-dev xz-utils bzip2 ;;
    wine) echo wine wine64 ;;
    portable) echo cmake ninja-build dpkg-dev xz-utils bzip2 ;;
    arm) echo qemu-user ;;
    macos) echo llvm ;;
    package) echo dpkg-dev patchelf ;;
    installed) echo git clang man-db zsh fish ;;
    editor) echo chromium firefox-esr fonts-inter ;;
    coverage) echo gcovr ;;
    fuzz) echo clang libclang-rt-dev ;;
    lint) echo git clang clang-format clang-tidy shellcheck mypy libstb-dev libuv1-dev mingw-w64-x86-64-dev ;;
    bench) echo time python3-pil python3-numpy libstb-dev pngquant ;;
    node) command -v npm >/dev/null || echo nodejs npm ;;
    *)
        echo "unknown group: $1" >&2
        return 2
        ;;
    esac
}

install_packages() {
    local as_root=()
    echo "Installing what is missing: $*"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root. Run as root: apt-get install $*" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Debian 12 has no ruff. Its rules and formatting change between minor versions.
install_ruff() {
    local version=0.16
    if command -v ruff >/dev/null || [[ -x build/tools/bin/ruff ]]; then
        return
    fi
    echo "Installing what is missing: ruff, in build/tools"
    if command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$PWD/build/tools" -c conda-forge "ruff=$version"
    else
        install_packages python3-venv
        python3 -m venv build/tools
        build/tools/bin/pip install -q "ruff==$version.*"
    fi
}

# Nor has it actionlint.
install_actionlint() {
    if command -v micromamba >/dev/null && ! PATH=build/actionlint/bin:$PATH command -v actionlint >/dev/null; then
        echo "Installing what is missing: actionlint, in build/actionlint"
        micromamba create -y -q -p "$PWD/build/actionlint" -c conda-forge actionlint
    fi
}

# Nor Zig, which compiles the portable programs.
install_zig() {
    local folder=$cache/zig version=0.15.2
    if PATH=$PATH:$folder/bin command -v zig >/dev/null; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "This needs Zig $version on the PATH, or micromamba, with which it would install that." >&2
        return 1
    fi
    echo "Installing what is missing: Zig, in $folder"
    micromamba create -y -q -p "$folder" -c conda-forge "zig=$version"
}

# The copy of the lock file tells whether node_modules is up to date.
install_node_modules() {
    if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
        echo "Installing what is missing: the npm packages of package.json, in node_modules"
        npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
        cp package-lock.json node_modules/.installed-lock.json
    fi
}

if [[ ${1:-} == --list ]]; then
    for group in "${@:2}"; do packages_of "$group"; done | tr ' ' '\n'
    exit
fi

wanted=$(for group in "$@"; do packages_of "$group"; done | tr '\n' ' ')

if ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $wanted"
    exit 0
fi

missing=()
for package in $wanted; do
    if [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
        missing+=("$package")
    fi
done
if ((${#missing[@]})); then
    install_packages "${missing[@]}"
fi
if [[ " $* " == *" build "* ]] && ! packaging/dependencies.sh native >/dev/null; then
    echo "warning: going on with the system's libraries, which start more slowly and may leave TIFF out" >&2
fi
if [[ " $* " == *" lint "* ]]; then
    install_ruff
    install_actionlint
fi
if [[ " $* " == *" portable "* ]]; then
    install_zig
fi
if [[ " $* " == *" node "* ]]; then
    install_node_modules
fi
