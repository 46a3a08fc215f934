# SPDX-License-Identifier: GPL-2.0-or-later
"""What the suites share. scripts/test builds all that they use."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests-tcg"
BUILD = Path(os.environ.get("IME_BUILD_DIR", ROOT / "build"))
QEMU = BUILD / "bin/qemu-riscv64"
HEADER = BUILD / "include/spacemit-ime.h"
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


def encodings():
    """Pairs of a word and its assembly, from real assemblers."""
    lines = (TESTS / "data/encodings.tsv").read_text().splitlines()[1:]
    return [(int(word, 16), text)
            for word, text in (line.split("\t") for line in lines)]


def guest(folder, source, *flags, name="guest"):
    """Compile C text or a file into a static riscv64 program."""
    if isinstance(source, str):
        (folder / f"{name}.c").write_text(source)
        source = folder / f"{name}.c"
    run("riscv64-linux-gnu-gcc", "-march=rv64gcv", "-O1", "-g", "-static",
        "-D_GNU_SOURCE", "-include", HEADER, "-I", TESTS, source, *flags,
        "-o", folder / name)
    return folder / name
