# SPDX-License-Identifier: GPL-2.0-or-later
"""What the suites share. scripts/test builds all that they use."""

import os
import platform
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests-tcg"
DATA = ROOT / "tests/data"
BUILD = Path(os.environ.get("IME_BUILD_DIR", ROOT / "build"))
QEMU = BUILD / "bin/qemu-riscv64"
SYSTEM_QEMU = BUILD / "bin/qemu-system-riscv64"
HEADER = BUILD / "include/spacemit-ime.h"
TCM_FOLDER = BUILD / "lib/qemu-ime/riscv64"
BARE_MACHINE = [SYSTEM_QEMU, "-M", "virt", "-m", "8M", "-bios", "none",
                "-display", "none", "-cpu", "spacemit-a100"]
# clang's options for SME, and for the wide integers of the model in fdot/.
ARM_FLAGS = ["--target=aarch64-linux-gnu", "-march=armv8-a+sme2+sme-f8f16+sme-f8f32",
             "-Xclang", "-fexperimental-max-bitint-width=512"]
QEMU_OBJECTS = (BUILD / "work/ours/ime").resolve()


def run(*command, status=0, env=None, timeout=600, **options):
    """Run a command and check its status; status=None takes any failure."""
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True,
        errors="replace", env={**os.environ, **(env or {})}, timeout=timeout,
        **({} if "input" in options else {"stdin": subprocess.DEVNULL}),
        **options)
    as_expected = (done.returncode != 0 if status is None
                   else done.returncode == status)
    assert as_expected, (f"status {done.returncode}\n{done.stdout[-4000:]}\n"
                         f"{done.stderr[-4000:]}")
    return done


def dependency(name):
    run(ROOT / "scripts/lib/deps.py", name)
    return BUILD / "deps" / name


def encodings():
    """Pairs of a word and its assembly, from real assemblers."""
    lines = (DATA / "encodings.tsv").read_text().splitlines()[1:]
    return [(int(word, 16), text)
            for word, text in (line.split("\t") for line in lines)]


def guest(folder, source, *flags, name="guest", link="-static", first=()):
    """Compile C text or a file into a riscv64 program."""
    if isinstance(source, str):
        (folder / f"{name}.c").write_text(source)
        source = folder / f"{name}.c"
    run("riscv64-linux-gnu-gcc", "-march=rv64gcv", "-O1", "-g", link,
        "-D_GNU_SOURCE", "-include", HEADER, "-I", TESTS, *first, source, *flags,
        "-o", folder / name)
    return folder / name


def user_test(folder, name):
    """Compile a program in user/. On stock QEMU its handlers must use no vectors."""
    return guest(folder, TESTS / f"user/{name}.c", "-O2", "-fno-tree-vectorize",
                 TESTS / "user/hart.c", TESTS / "user/accesses.c",
                 *TESTS.glob("user/rvv-*.c"), *TESTS.glob("model/*.c"), "-lm",
                 name=name)


def bare_metal(folder, source):
    """Compile a program for system/machine.h, and return how to start it."""
    program = guest(folder, source, f"@{TESTS}/system/machine.flags", "-T",
                    BUILD / "deps/qemu/tests/tcg/riscv64/semihost.ld",
                    first=[TESTS / "system/machine.S"])
    return [*BARE_MACHINE, "-kernel", program]


def host_targets():
    """The Highway targets that /proc/cpuinfo says this machine has."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if platform.machine() == "aarch64":
        return {"NEON_WITHOUT_AES"}
    needs = {"SSE2": "sse2", "AVX2": "avx2", "AVX3": "avx512bw",
             "AVX3_DL": "avx512_bitalg"}
    return {target for target, flag in needs.items() if flag in flags}
