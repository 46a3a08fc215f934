#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Run clang-tidy on the C and C++ files named, each as its build compiles it."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("IME_BUILD_DIR", ROOT / "build"))
DATABASES = [BUILD, BUILD / "work/ours/ime", BUILD / "ggml-ime"]

# One Highway target stands for all, since they share their source.
ONE_TARGET = ["-march=native", "-DHWY_COMPILE_ONLY_STATIC"]
RISCV = ["--target=riscv64-linux-gnu", "-march=rv64gcv_zfh_zvfh",
         "-include", str(BUILD / "include/spacemit-ime.h")]
ARM = ["--target=aarch64-linux-gnu", "-march=armv8-a+sme2+sme-f8f16+sme-f8f32"]

Job = tuple[Path, list[str]]


def host_jobs() -> dict[Path, list[Job]]:
    jobs: dict[Path, list[Job]] = {}
    for folder in DATABASES:
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            file = Path(entry["directory"], entry["file"])
            flags = [word for word in shlex.split(entry["command"])[1:]
                     if not word.startswith(("-f", "-W", "clang"))
                     and word != entry["file"]]
            if "-fsanitize" not in entry["command"]:
                extra = ONE_TARGET if folder == BUILD else []
                jobs.setdefault(file.resolve(), []).append(
                    (Path(entry["directory"]), [str(file), "--", *flags, *extra]))
    return jobs


def guest_jobs(file: Path) -> list[Job]:
    flags = ARM if "fdot" in str(file.relative_to(ROOT)) else RISCV
    return [(ROOT, [str(file), "--", *flags, "-D_GNU_SOURCE", "-Itests-tcg"])]


def tidy(job: Job) -> bool:
    done = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", *job[1]],
        cwd=job[0], capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
    return not done.returncode


def main() -> bool:
    host = host_jobs()
    files = [Path(name).resolve() for name in sys.argv[1:]]
    jobs = [job for file in files for job in host.get(file) or guest_jobs(file)]
    # QEMU's translator includes target-riscv-smt/translate/*.c.inc.
    jobs += host[(BUILD / "work/ours/src/target/riscv/tcg/translate.c").resolve()][:1]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(tidy, jobs)))


if __name__ == "__main__":
    sys.exit(not main())
