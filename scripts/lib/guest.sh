# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Sourced by run and boot, after setup.sh: reads their options, and turns
# PROGRAM into a guest executable. They share variables with this file.
# shellcheck disable=SC2034,SC2154

# read_options WORD...: sets cpu, profiler, qemu_words and command, and the
# entries of `option`, which holds the defaults of the caller's own options.
read_options() {
    local name json=
    cpu='' profiler='' qemu_words=()
    while [[ ${1:-} == -* ]]; do
        name=${1#--}
        case $1 in
        -h | --help) usage && exit ;;
        --) shift && break ;;
        --profile) profiler=on && shift && continue ;;
        --tcm) [[ -v 'option[tcm]' ]] && option[tcm]=on && shift && continue ;;
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        esac
        [[ $name =~ ^(cpu|json|qemu)$ || -n ${option[$name]:-} ]] ||
            die "unknown option $1. See scripts/${0##*/} --help."
        [[ -n ${2:-} ]] || die "$1 needs a value."
        case $name in
        cpu) cpu=$2 ;;
        json) json=$2 profiler=on ;;
        qemu) qemu_words+=("$2") ;;
        *) option["$name"]=$2 ;;
        esac
        shift 2
    done
    command=("$@")
    # A comma inside one of QEMU's option values is doubled.
    profiler=${profiler:+file=${build//,/,,}/lib/qemu-ime/libprofile.so${json:+,json=${json//,/,,}}}
}

tcm_folder=$build/lib/qemu-ime/riscv64

# shellcheck source=tools/toolchains/march.conf
. "$root/tools/toolchains/march.conf"

# Prints the compiler's name for a file's language, or fails.
language_of() {
    [[ $1 != *.C ]] || set -- .cc
    case ${1,,} in
    *.c) echo c ;;
    *.cc | *.cp | *.cpp | *.cxx | *.c++) echo c++ ;;
    *.s | *.sx) echo assembler-with-cpp ;;
    *) return 1 ;;
    esac
}

is_source() { language_of "$1" >/dev/null; }
is_script() { [[ ${1,,} == *.sh ]] || cmp --silent --bytes=2 -- "$1" <(printf '#!'); }

# Prints riscv64 or aarch64.
elf_architecture() {
    local header
    header=$(od -An -v -tx1 -N20 -- "$1" | tr -d ' \n')
    case $header in
    7f454c4602*f300) echo riscv64 ;;
    7f454c4602*b700) echo aarch64 ;;
    7f454c46*) die "$1 is built for another machine. It must be 64-bit RISC-V or Arm." ;;
    *) die "$1 is neither an ELF executable nor a .c, .cc, .cpp, .s or .S file." ;;
    esac
}

need_program() {
    [[ -e $1 ]] || die "$1 does not exist."
    [[ -f $1 && -r $1 ]] || die "$1 is not a file that you can read."
}

# need_loader PROGRAM FOLDER: checks that a dynamic program's loader is under
# QEMU_LD_PREFIX or at its own path, if that is in FOLDER, which the guest sees.
need_loader() {
    local loader
    loader=$(LC_ALL=C readelf --program-headers -- "$1" 2>/dev/null |
        sed -n 's/.*program interpreter: \(.*\)]$/\1/p') || true
    [[ $loader != /* || -e $QEMU_LD_PREFIX$loader || -L $QEMU_LD_PREFIX$loader ||
        ($loader == "${2%/}"/* && -e $loader) || ($loader == /mnt/* && -e ${loader#/mnt/}) ]] ||
        die "$1 needs the loader $loader, which is not in $QEMU_LD_PREFIX." \
            "Set QEMU_LD_PREFIX to the root folder of its libraries, or link it with -static."
}

# The standard extensions that the compiler may use on a CPU.
march_for() {
    case ${1%%,*} in
    spacemit-a60 | spacemit-x60) echo "$march_k1" ;;
    spacemit-* | max) echo "$march_k1$march_k3_adds" ;;
    *) echo rv64gc ;;
    esac
}

# Sets user_flags to CFLAGS, with the quotes of a shell and none of its expansions.
read_cflags() {
    user_flags=()
    [[ -n ${CFLAGS:-} ]] || return 0
    mapfile -d '' user_flags < <(/usr/bin/python3 -IS -c 'import os, shlex
for word in shlex.split(os.environ["CFLAGS"]): os.write(1, os.fsencode(word) + b"\0")' 2>/dev/null)
    wait $! || die "CFLAGS has an unmatched quote or ends in a backslash: $CFLAGS"
}

# compile ARCHITECTURE CPU SOURCE: prints the path of the executable.
compile() {
    local architecture=$1 cpu=$2 source=$3 language flag level=-O0 user_flags folder name
    local compiler=(clang-22)
    [[ $source != [-@]* ]] || source=./$source
    language=$(language_of "$source")
    [[ $language != c++ ]] || compiler=(clang++-22)
    compiler+=(--target="$architecture-linux-gnu" --ld-path=ld.lld-22 -g)
    # Programs load the TCM library, or link to it with -lspine_tcm.
    if [[ -n ${option[tcm]:-} ]]; then
        compiler+=(-L "$tcm_folder")
    else
        compiler+=(-static)
    fi
    if [[ $language == assembler* ]] && grep -q '^[[:space:]]*_start:' "$source"; then
        compiler+=(-nostdlib)
    fi
    read_cflags
    for flag in "${user_flags[@]}"; do
        [[ $flag != -O* ]] || level=$flag
    done
    if [[ $architecture == riscv64 ]]; then
        compiler+=(-march="$(march_for "$cpu")" -include "$build/include/spacemit-ime.h")
        # Unoptimised code leaves the vector registers to the program's assembly.
        # Else clang copies arrays through them, even at -O0.
        [[ $level != -O0 ]] || compiler+=(-mno-implicit-float)
    else
        compiler+=(-march=armv8-a+sme2+sme-f8f16+sme-f8f32)
    fi
    compiler+=(-x "$language" "$source" -x none "${user_flags[@]}"
        -Wno-unused-command-line-argument -lm)

    # Runs share a file only if they compile in the same way.
    folder=$build/programs
    [[ -w $build ]] || folder=${XDG_CACHE_HOME:-$HOME/.cache}/qemu-ime
    folder+=/$(printf '%s\0' "$PWD" "${CPATH:-}" "${compiler[@]}" | sha256sum | cut -c1-16)
    name=$(basename "${source%.*}")
    mkdir -p "$folder" || die "cannot make $folder for the compiled program."
    # They must not see each other's half-written file.
    "${compiler[@]}" -o "$folder/$name.$$" >&2 || die "$3 does not compile."
    # A guest of scripts/boot may be running the old file, and knows it by its name.
    cmp --silent "$folder/$name"{.$$,} || mv "$folder/$name"{.$$,}
    rm -f "$folder/$name.$$"
    printf '%s\n' "$folder/$name"
}

# prepare_program ARCHITECTURE EMULATOR FOLDER: settles cpu and QEMU_LD_PREFIX, and
# compiles program or checks it. FOLDER is what the guest sees of the host.
prepare_program() {
    cpu=${cpu:-spacemit-a100}
    export QEMU_LD_PREFIX=${QEMU_LD_PREFIX:-/usr/$1-linux-gnu}
    if is_source "$program"; then
        grep -qxF -e "  ${cpu%%,*}" <("$build/bin/$2" -cpu help) ||
            die "there is no CPU ${cpu%%,*}. See scripts/${0##*/} --help."
        program=$(compile "$1" "$cpu" "$program")
    elif [[ -n $program ]] && ! is_script "$program"; then
        [[ -x $program ]] || die "$program is not executable. Run chmod +x on it."
        # With -L, the user has told the emulator itself where to look.
        [[ " ${qemu_words[*]} " == *" -L "* ]] || need_loader "$program" "$3"
    fi
}
