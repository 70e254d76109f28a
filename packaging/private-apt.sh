# shellcheck shell=bash
# Fetches from this system's Debian mirror with lists of its own, so it needs no root and changes nothing.

# shellcheck disable=SC2034 # for the scripts that source this
cache=${INLAY_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/inlay-build}

# private_apt_open FOLDER deb|deb-src ARCHITECTURE [RELEASE]: sets apt_options, for apt-get and apt-cache.
# RELEASE takes the place of this system's own.
private_apt_open() {
    local folder=$1 codename
    if ! command -v apt-get >/dev/null; then
        echo "This takes its libraries from Debian's packages. Run it on Debian, or in a Debian container." >&2
        return 1
    fi
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mkdir -p "$folder"/{lists,cache/archives}/partial "$folder/none"
    : >"$folder/status"
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --no-release-info --format "$2"' $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' | grep -E " $codename(-updates|-security)? (main|universe)$" |
        sed "s/ $codename/ ${4:-$codename}/" | sort -u -k 3 >"$folder/sources.list"
    apt_options=(-o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/none"
        -o "Dir::State::Lists=$folder/lists" -o "Dir::State::Status=$folder/status" -o "Dir::Cache=$folder/cache"
        -o "APT::Architecture=$3" -o "APT::Architectures=$3" -o Acquire::Languages=none -o Acquire::Retries=3
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
    apt-get "${apt_options[@]}" update -qq
}
