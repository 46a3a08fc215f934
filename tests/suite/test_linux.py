# SPDX-License-Identifier: GPL-2.0-or-later
"""The user-mode tests and ggml under Debian's kernel, in one boot for each core.

They make the same demands here as in user mode, so the kernel is their oracle.
"""

import functools
import itertools
import shutil
from string import Template

import pytest
from support import ROOT, run, user_test
from test_ggml import A60_TYPES, A100_TYPES, PRODUCTS, ROWS, check_output

COMMANDS = {
    "spec-tables": "", "forms": "fp16", "illegal": "", "signals": "", "file-end": "",
    "discard": "ones", "contexts": "20 1", "board": "ff ff virt",
    "kernel": "$caches denied", "under-vill": "$vill", "first-only": "",
    "vtype": "$sew strict-x0",
    # OpenSBI emulates what the A60 traps.
    "misaligned": "allowed",
}
WORDS = {
    "a60": {"sew": "small-sew", "caches": "32 512", "vill": "matrix moves"},
    "x100": {"sew": "small-sew", "caches": "64 4096", "vill": "no-matrix no-moves"},
    "a100": {"sew": "any-sew", "caches": "32 1024", "vill": "matrix no-moves"},
}
# With no A100 to move to, ggml leaves an X100's matrix unit unused.
TYPES = {"a60": A60_TYPES, "x100": [], "a100": A100_TYPES}
# These run on the cores that they are about.
SOME = {
    ("x60", "k1-harts"): "virt", ("x60", "files"): "8 0f x60 512",
    ("a100", "hwprobe"): "virt", ("a100", "rounds-once"): "fp16",
    ("a100", "race-stores"): "", ("a60", "race-faults"): "",
}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linux")
    for name in [*COMMANDS, *(name for _, name in SOME), "random-rvv"]:
        user_test(folder, f"smt-{name}")
    shutil.copy(PRODUCTS, folder)
    return folder


def boot(folder, cpu, commands, *options):
    """Run each command, and return a function that gives one's output."""
    results = folder / cpu
    results.mkdir()
    (results / "run.sh").write_text("".join(
        f"{command} >{cpu}/{name} 2>{cpu}/{name}.errors; echo $? >{cpu}/{name}.status\n"
        for name, command in commands.items()))
    run(ROOT / "scripts/boot", "--cpu", cpu, *options, results / "run.sh", cwd=folder)

    def output(name):
        assert (results / f"{name}.status").read_text() == "0\n", \
            (results / f"{name}.errors").read_text()
        return (results / name).read_text()
    return output


@functools.cache
def booted(programs, core):
    commands = {name: f"./smt-{name} {words}"
                for (its_core, name), words in SOME.items() if its_core == core}
    if core in WORDS:
        commands |= {name: f"./smt-{name} {Template(words).substitute(WORDS[core])}"
                     for name, words in COMMANDS.items()}
        commands |= {kind: f"./ggml-products check {kind} 256 512 "
                     + " ".join(map(str, ROWS)) for kind in TYPES[core]}
    return boot(programs, f"spacemit-{core}", commands)


@pytest.mark.parametrize("core, name", [*itertools.product(WORDS, COMMANDS), *SOME])
def test_as_in_user_mode(programs, core, name):
    booted(programs, core)(name)


@pytest.mark.parametrize("core, kind", [(core, kind) for core in TYPES
                                        for kind in TYPES[core]])
def test_ggml(programs, core, kind):
    check_output(kind, booted(programs, core)(kind))


def test_fast_vector_path_agrees_with_the_helpers(programs):
    fast, helpers = (
        boot(programs, f"max,vlen=256,warm-up=off,fast-vector={on}",
             {"random": "./smt-random-rvv 0 1500"}, "--harts=1")("random")
        for on in ("on", "off"))
    assert fast.count("\n") == 1500 and fast == helpers


def test_hot_loops_agree_with_the_helpers(programs):
    # The A60's faults report addresses that Linux would randomise.
    commands = {"fixed": "sh -c 'echo 0 >/proc/sys/kernel/randomize_va_space'",
                "random": "./smt-random-rvv 0 80 loops"}
    eager, helpers = (
        boot(programs, f"spacemit-a60,{how}", commands, "--harts=1")("random")
        for how in ("hot-loops=eager", "fast-vector=off"))
    assert eager.count("\n") == 80 and eager == helpers
