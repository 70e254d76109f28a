#!/usr/bin/env bash
# Debian unstable in a folder of the build cache, for the engines that Debian 12 lacks. It needs root.
#   unstable-root.sh                 builds it, unless it is there; status 77 says why it cannot run here
#   unstable-root.sh FOLDER CMD...   runs a command in it, in FOLDER, which is shared with it
set -euo pipefail
self=$(realpath "$0")
# shellcheck source=packaging/private-apt.sh
source "$(dirname "$self")/../packaging/private-apt.sh"

root=$cache/unstable
packages=(godot tiled qt5-image-formats-plugins libraylib-dev libsdl3-dev libsdl3-image-dev gcc libc6-dev
    xvfb xauth libgl1-mesa-dri libglx-mesa0 libgl1 libegl1 libgles2 mesa-vulkan-drivers
    libxcursor1 libxi6 libxinerama1 libxrandr2 libxkbcommon0)

cannot_run() {
    echo "Debian unstable's engines cannot run here: $1" >&2
    exit 77
}

in_root() {
    chroot "$root" env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 "$@"
}

build() {
    local mirror
    # shellcheck disable=SC2016 # apt's own variable
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ $mirror ]] || cannot_run "apt knows no Debian mirror"
    echo "Installing what is missing: Debian unstable with Godot 4, raylib, SDL 3 and Tiled, in $root" >&2
    rm -rf --one-file-system "$root"
    debootstrap --variant=minbase --include=ca-certificates sid "$root" "$mirror" >/dev/null
    apt-config dump Acquire | grep -v '::\(IndexTargets\|CompressionTypes\)' >"$root/etc/apt/apt.conf.d/host"
    in_root apt-get update -qq
    in_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o Dpkg::Use-Pty=0 "${packages[@]}" >/dev/null
    in_root apt-get clean
    # These name the mirror, whose address may hold a password.
    rm -rf "$root"/etc/apt/{sources.list,sources.list.d,apt.conf.d/host} "$root"/var/{lib/apt/lists,log/bootstrap.log}
    echo "${packages[*]}" >"$root/packages"
}

run() {
    local folder
    folder=$(realpath "$1")
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount -t tmpfs tmpfs "$root/tmp"
    mount -t tmpfs tmpfs "$root/mnt"
    mkdir "$root/mnt/work"
    mount --bind "$folder" "$root/mnt/work"
    in_root env -C /mnt/work HOME=/tmp "${@:2}"
}

# Mounts and processes end with the namespaces, so none outlives the command or shows on the host.
if [[ ! ${INLAY_IN_NAMESPACE:-} ]]; then
    ((EUID == 0)) || cannot_run "that needs root"
    command -v debootstrap >/dev/null || cannot_run "that needs debootstrap"
    unshare --mount --pid --fork true 2>/dev/null || cannot_run "this system or container refuses private mounts"
    exec unshare --mount --pid --mount-proc --kill-child env INLAY_IN_NAMESPACE=1 bash "$self" "$@"
elif (($#)); then
    run "$@"
else
    mkdir -p "$cache"
    exec 9>"$root.lock"
    flock 9
    [[ $(cat "$root/packages" 2>/dev/null) == "${packages[*]}" ]] || build
fi
