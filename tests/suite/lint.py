# SPDX-License-Identifier: GPL-2.0-or-later
"""The linters and the type checker, on the project's own files."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ARM_FLAGS, BUILD, HEADER, QEMU_OBJECTS, ROOT, run

# One Highway target stands for all, since they share their source. The path
# analyser takes minutes on each file of kernels, inside Highway's templates.
KERNEL_FLAGS = ["-march=native", "-DHWY_COMPILE_ONLY_STATIC"]
NO_ANALYSER = ["--checks=-clang-analyzer-*"]
# LLVM keeps an instruction's operands in front of it.
FOR_LLVM = ["--checks=-clang-analyzer-security.ArrayBound"]
RISCV = ["--target=riscv64-linux-gnu", "-march=rv64gcv_zfh_zvfh",
         "-include", HEADER]


def tracked(*patterns):
    names = run("git", "ls-files", "-z", "--cached", "--others",
                "--exclude-standard", *patterns, cwd=ROOT).stdout.split("\0")
    assert names[:-1], f"no file matches {patterns}"
    return [ROOT / name for name in names[:-1]]


def test_clang_format():
    run("clang-format-22", "--dry-run", "--Werror",
        *tracked("*.c", "*.cc", "*.h", "*.inc"))


def test_shellcheck():
    scripts = [file for file in tracked() if file.suffix == ".sh"
               or file.read_bytes().startswith(b"#!/usr/bin/env bash")]
    run("shellcheck", "--external-sources", *scripts, cwd=ROOT)


def test_flake8():
    run("/usr/bin/python3", "-m", "flake8", *tracked("*.py"), cwd=ROOT)


def test_mypy():
    run("/usr/bin/python3", "-m", "mypy", "--strict", "--cache-dir",
        BUILD / "mypy", *tracked("*.py", ":!tests"))


@pytest.mark.parametrize("patch", (ROOT / "qemu-patches/series").read_text().split())
def test_checkpatch(patch):
    run("perl", "scripts/checkpatch.pl", "--no-signoff",
        ROOT / "qemu-patches" / patch, cwd=BUILD / "deps/qemu")


def host_commands():
    """By file, a folder and clang-tidy's arguments for each way it is built."""
    commands = {}
    for folder in BUILD, QEMU_OBJECTS, BUILD / "ggml-ime":
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            file = Path(entry["directory"], entry["file"])
            flags = [word for word in shlex.split(entry["command"])[1:]
                     if not word.startswith(("-f", "-W", "clang"))
                     and word != entry["file"] or word == "-fwrapv"]
            arguments = ([*NO_ANALYSER, file, "--", *flags, *KERNEL_FLAGS]
                         if "deps/highway" in flags else [file, "--", *flags])
            if file.parent.name == "compiler":
                arguments = [*FOR_LLVM, *arguments]
            if "-fsanitize" not in entry["command"]:
                commands.setdefault(file.resolve(), []).append(
                    (entry["directory"], arguments))
    # The kernels' tests are compiled as the kernels are, by rules of their own.
    [(folder, like)] = commands[ROOT / "target-riscv-smt/tiles/tiles.cc"]
    for file in tracked("tests/kernels/*.cc"):
        commands.setdefault(file, [(folder, [
            *NO_ANALYSER, file, *like[like.index("--"):], f"-I{ROOT}/tests-tcg"])])
    return commands


def guest_commands(file):
    targets = [ARM_FLAGS] if "fdot" in str(file.relative_to(ROOT)) else [RISCV]
    if "__aarch64__" in file.read_text():
        targets = [ARM_FLAGS, RISCV]
    return [(ROOT, [file, "--", *flags, "-D_GNU_SOURCE", "-I.", "-Itests-tcg",
                    "-isystem", BUILD / "deps/ggml/src/ggml-cpu/spacemit"])
            for flags in targets]


def tidy(folder, arguments, *options, status=0):
    return run("clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy",
               *options, *arguments, cwd=folder, status=status)


def test_clang_tidy():
    host = host_commands()
    jobs = [job for file in tracked("*.c", "*.cc")
            for job in host.get(file) or guest_commands(file)]
    # QEMU's translator includes ours, whose lines alone are judged.
    translator = QEMU_OBJECTS.parent / "src/target/riscv/tcg/translate.c"
    ours = json.dumps([
        {"name": f"{file.parts[-3].split('-')[-1]}/translate/{file.name}"}
        for file in tracked("*.c.inc")])
    jobs += [(*job, f"--line-filter={ours}", *NO_ANALYSER)
             for job in host[translator.resolve()]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(tidy, *job) for job in jobs]
    assert not (failures := [str(r.exception()) for r in runs if r.exception()]), \
        "\n".join(failures)


def test_clang_tidy_finds_faults(tmp_path):
    (tmp_path / "bad.c").write_text("int main(void) { int *p = 0; return *p; }")
    assert "NullDereference" in tidy(tmp_path, ["bad.c", "--"], status=1).stdout
