# SPDX-License-Identifier: GPL-2.0-or-later
"""The user-mode tests and ggml under Debian's kernel, in one boot for each core.

They make the same demands here as in user mode, so the kernel is their oracle.
"""

import shutil

import pytest
from support import ROOT, run, user_test
from test_ggml import A60_TYPES, A100_TYPES, PRODUCTS, ROWS, check_output

CORES = ["a60", "x100", "a100"]
COMMANDS = {
    "spec-tables": "", "forms": "fp16", "illegal": "", "signals": "",
    "discard": "ones", "contexts": "20 1", "board": "ff 8 virt",
    "vtype": "$sew strict-x0", "misaligned": "$misaligned",
}
TYPES = {"a60": A60_TYPES, "x100": ["q4_0"], "a100": A100_TYPES}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linux")
    for name in [*COMMANDS, "random-rvv"]:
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


@pytest.fixture(scope="module", params=CORES)
def booted(request, programs):
    core = request.param
    settings = {"$sew": "any-sew" if core == "a100" else "small-sew",
                "$misaligned": "sigbus" if core == "a60" else "allowed"}
    commands = {
        name: " ".join([f"./smt-{name}",
                        *(settings.get(word, word) for word in words.split())])
        for name, words in COMMANDS.items()}
    commands |= {kind: f"./ggml-products check {kind} 256 512 "
                 + " ".join(map(str, ROWS)) for kind in TYPES[core]}
    return core, boot(programs, f"spacemit-{core}", commands)


@pytest.mark.parametrize("name", COMMANDS)
def test_as_in_user_mode(booted, name):
    booted[1](name)


def test_ggml(booted):
    core, output = booted
    for kind in TYPES[core]:
        check_output(kind, output(kind))


@pytest.mark.parametrize("vlen", [128, 1024])
def test_fast_vector_path_agrees_with_the_helpers(programs, vlen):
    fast, helpers = (
        boot(programs, f"max,vlen={vlen},fast-vector={on}",
             {"random": "./smt-random-rvv 0 1500"}, "--harts=1")("random")
        for on in ("on", "off"))
    assert fast.count("\n") == 1500 and fast == helpers
