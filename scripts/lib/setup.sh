# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Sourced by the scripts: installs packages and brings meson targets up to date.

# The next file to be opened would take a closed stream's place. Reading from the
# first and writing to the second still fail.
[[ -e /dev/fd/0 ]] || exec 0>/dev/null
[[ -e /dev/fd/1 ]] || exec 1</dev/null
[[ -e /dev/fd/2 ]] || exec 2>/dev/null

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.." && pwd)
build=$(readlink -m "${IME_BUILD_DIR:-$root/build}")
export IME_BUILD_DIR=$build

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }

# Prints the calling script's first comment block, less the licence line.
usage() { sed -n '3,/^$/s/^# \{0,1\}//p' "$0"; }

need_writable_build() {
    if ! mkdir -p "$build" 2>/dev/null || [[ ! -w $build ]]; then
        die "cannot write to $build. Set IME_BUILD_DIR to a folder to build in."
    fi
}

# need_packages GROUP...: installs what is missing of scripts/lib/packages.txt.
need_packages() {
    local group packages wanted=() missing gcc
    [[ -z ${IME_NO_INSTALL:-} ]] || return 0
    gcc=$(dpkg-query -W -f '${source:Package} ' libstdc++6 2>/dev/null) || gcc='gcc-12'
    gcc=${gcc%% *}
    while read -r group packages; do
        if [[ " $* " == *" $group "* ]]; then
            read -r -a packages <<<"${packages//GCC/${gcc#gcc-}}"
            wanted+=("${packages[@]}")
        fi
    done <"$root/scripts/lib/packages.txt"
    command -v apt-get >/dev/null ||
        die "this machine has no apt-get. Install its equivalents of these Debian" \
            "packages, then set IME_NO_INSTALL=1 (docs/building.md): ${wanted[*]}"

    mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) <(
        dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
            sed -n 's/^installed //p' | sort -u))
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

install_packages() {
    local package unknown=() sudo=()
    say "Installing with apt-get: $*"
    if ((EUID)); then
        command -v sudo >/dev/null ||
            die "installing packages needs root, and sudo is missing." \
                "As root, run: apt-get install $*"
        sudo=(sudo)
    fi
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q)
    # One unreachable third-party source must not stop the installation.
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install -y --no-install-recommends "$@" >&2 </dev/null && return

    for package; do
        [[ -n $(apt-cache madison "$package") ]] || unknown+=("$package")
    done
    ((${#unknown[@]})) ||
        die "apt-get could not install the packages. Fix the problem that it names" \
            "above and run the command again."
    die "apt's sources do not have ${unknown[*]}. On Debian 12, add the suite" \
        "bookworm-security. On Ubuntu, add the component universe, and for the" \
        "packages of LLVM 22 the repository at https://apt.llvm.org. Or install" \
        "their equivalents and set IME_NO_INSTALL=1 (docs/building.md)."
}

# The file that says when these targets were last built.
stamp_of() {
    [[ ${1:-all} != all ]] || set -- all
    set -- "$*"
    printf '%s\n' "$build/.fresh-${1//[ \/]/+}"
}

# build_targets [TARGET...]: builds them, or everything. Reports on stderr.
build_targets() (
    local tool cxx=${CXX:-ccache clang++-22}
    for tool in /usr/bin/python3 meson ninja cc "${cxx%% *}" "${cxx##* }" patch flock; do
        command -v "$tool" >/dev/null ||
            die "$tool is missing. Install it, or unset IME_NO_INSTALL to have it installed."
    done
    need_writable_build
    exec >&2 </dev/null 9>"$build/lock"
    flock 9
    # These are for the guest's compiler, or for no compiler of ours.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    # Python changes the locale for its children, which must not defeat ccache.
    export CCACHE_SLOPPINESS=locale
    "$root/scripts/lib/deps.py" highway qemu || exit
    if [[ ! -e $build/build.ninja ]]; then
        say "Configuring $build"
        rm -rf "$build/meson-private"
        CXX=$cxx meson setup "$build" "$root" || exit
    fi
    cd "$build" || exit
    # The stamp has the time at which the build started.
    touch .started && ninja "$@" && mv .started "$(stamp_of "$@")"
)

is_fresh() {
    local sources=("$root"/{meson.build,qemu-patches,scripts/lib,simd,target-*,tools})
    [[ -e $1 && -d $build/bin && -z ${QEMU_SOURCE:-} &&
        -z $(find "${sources[@]}" -name __pycache__ -prune -o -newer "$1" -print -quit) ]]
}

# As build_targets, but silent when there is nothing to do.
update_targets() {
    is_fresh "$(stamp_of "$@")" || is_fresh "$(stamp_of all)" || build_targets "$@"
}
