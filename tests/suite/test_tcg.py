# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's own `make check-tcg`, which includes user/ and system/."""

import os
import re

import pytest
from support import QEMU_OBJECTS, TESTS, run

# Some of QEMU's own riscv64 tests, from each of its groups.
STOCK = ["test-div", "test-aes", "test-fcvtmod", "linux-test", "signals",
         "issue1060", "doubletrap"]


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
