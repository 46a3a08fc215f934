# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's own `make check-tcg`, which includes user/ and system/."""

import os
import re

import pytest
from support import QEMU, QEMU_OBJECTS, TESTS, host_targets, run

# Some of QEMU's own riscv64 tests, from each of its groups.
STOCK = ["test-div", "test-aes", "test-fcvtmod", "linux-test", "signals",
         "issue1060", "doubletrap"]
RANDOM_RVV = QEMU_OBJECTS / "tests/tcg/riscv64-linux-user/smt-random-rvv"


def ours():
    """Every run that our make rules define."""
    for rules in TESTS.glob("*/Makefile.include"):
        for program, cpus in re.findall(r"^\$\(call smt-run,([^,]+),([^,)]+)",
                                        rules.read_text(), re.MULTILINE):
            yield from (f"smt-{program}-on-{cpu}" for cpu in cpus.split())
        for cpus in re.findall(r"^\$\(call smt-compare,([^)]+)", rules.read_text(),
                               re.MULTILINE):
            yield from (f"smt-random-rvv-on-{cpu}" for cpu in cpus.split())


@pytest.fixture(scope="module")
def passed():
    done = run("make", "-C", QEMU_OBJECTS, f"-j{os.cpu_count()}", "--keep-going",
               "test-plugins", "check-tcg", timeout=1200,
               env={"PYTHONPATH": str(QEMU_OBJECTS.parents[1] / "python")})
    return re.findall(r"^\s+TEST\s+(\S+) on riscv64", done.stdout, re.MULTILINE)


@pytest.mark.parametrize("name", [*STOCK, *ours()])
def test_check_tcg_ran(passed, name):
    assert name in passed


def random_rvv(cpu, count, *options, **env):
    return run(QEMU, "-cpu", cpu, *options, RANDOM_RVV, 100000, count, env=env)


@pytest.mark.parametrize("vlen", [128, 1024])
def test_vector_kernels_on_every_host_target(passed, vlen):
    expected = random_rvv(f"max,vlen={vlen},fast-vector=off", 2000).stdout
    for target in host_targets():
        assert random_rvv(f"max,vlen={vlen}", 2000,
                          IME_HOST_SIMD=target).stdout == expected, target


def test_one_instruction_a_block(passed):
    assert (random_rvv("spacemit-a60", 500, "-one-insn-per-tb").stdout
            == random_rvv("spacemit-a60,fast-vector=off", 500).stdout)


def test_plugins_see_the_same_memory_accesses(passed):
    plugin = QEMU_OBJECTS / "tests/tcg/plugins/libmem.so"
    fast, helpers = (
        random_rvv(f"max,vlen=256,fast-vector={on}", 200, "-d", "plugin",
                   "-plugin", f"{plugin},callback=on") for on in ("on", "off"))
    assert "mem accesses: " in fast.stderr
    assert (fast.stdout, fast.stderr) == (helpers.stdout, helpers.stderr)


def test_a_block_that_starts_at_vstart_4_under_two_lengths(passed):
    """Stock QEMU chains this seed's block to one that is for another vl."""
    outputs = {run(QEMU, "-cpu", f"max,vlen=256,fast-vector={on}", *log, RANDOM_RVV,
                   1015723, 1).stdout
               for on in ("on", "off") for log in ([], ["-d", "nochain"])}
    assert len(outputs) == 1
