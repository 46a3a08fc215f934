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

is_source() { [[ $1 =~ \.(c|cc|cpp|cxx|C|s|S)$ ]]; }
is_script() { [[ $1 == *.sh ]] || cmp --silent --bytes=2 -- "$1" <(printf '#!'); }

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

# The standard extensions that the compiler may use on a CPU.
march_for() {
    local k1=rv64gcv_zba_zbb_zbc_zbs_zfh_zvfh_zicbom_zicbop_zicboz_zicond_zihintpause
    case ${1%%,*} in
    spacemit-a60) echo "$k1" ;;
    spacemit-* | max) echo "${k1}_zcb_zfa_zfbfmin_zvbb_zvbc_zvfbfwma" ;;
    *) echo rv64gc ;;
    esac
}

# compile ARCHITECTURE CPU SOURCE: prints the path of the executable.
compile() {
    local architecture=$1 cpu=$2 source=$3 compiler=clang-22 flags=() user_flags folder name
    [[ $source != [-@]* ]] || source=./$source
    case $source in
    *.cc | *.cpp | *.cxx | *.C) compiler=clang++-22 ;;
    *.s | *.S) flags+=(-x assembler-with-cpp) ;;
    esac
    if [[ $source == *.[sS] ]] && grep -q '^[[:space:]]*_start:' "$source"; then
        flags+=(-nostdlib)
    fi
    if [[ $architecture == riscv64 ]]; then
        flags+=(-march="$(march_for "$cpu")" -include "$build/include/spacemit-ime.h")
        # Unoptimised code leaves the vector registers to the program's assembly.
        # Else clang copies arrays through them, even at -O0.
        [[ ${CFLAGS:-} =~ (^|\ )-O([^0]|$) ]] || flags+=(-mno-implicit-float)
    else
        flags+=(-march=armv8-a+sme2+sme-f8f16+sme-f8f32)
    fi
    read -r -a user_flags <<<"${CFLAGS:-}"

    folder=$build/programs/$(readlink -f "$source" | sha256sum | cut -c1-8)-$architecture
    name=$(basename "${source%.*}")
    mkdir -p "$folder"
    # Two runs of one source at once must not see each other's half-written file.
    "$compiler" --target="$architecture-linux-gnu" --ld-path=ld.lld-22 -g -static \
        "${flags[@]}" "$source" -x none "${user_flags[@]}" -Wno-unused-command-line-argument \
        -lm -o "$folder/$name.$$" >&2 || die "$3 does not compile."
    mv "$folder/$name.$$" "$folder/$name"
    printf '%s\n' "$folder/$name"
}

# prepare_program ARCHITECTURE EMULATOR: settles cpu, and compiles program.
prepare_program() {
    cpu=${cpu:-spacemit-a100}
    if is_source "$program"; then
        grep -qxF -e "  ${cpu%%,*}" <("$build/bin/$2" -cpu help) ||
            die "there is no CPU ${cpu%%,*}. See scripts/${0##*/} --help."
        program=$(compile "$1" "$cpu" "$program")
    elif [[ -n $program && ! -x $program ]] && ! is_script "$program"; then
        die "$program is not executable. Run chmod +x on it."
    fi
}
