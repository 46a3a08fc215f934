# SPDX-License-Identifier: GPL-2.0-or-later
"""The CPU models and their properties."""

import os
import re

import pytest
from support import BUILD, QEMU, SYSTEM_QEMU, guest, run, user_test

IDENTITY = r"""
#include <sched.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
    unsigned long pairs[3][2] = {{0}, {1}, {2}}, vlenb;
    unsigned long own[16] = {0};
    sched_getaffinity(0, sizeof own, (cpu_set_t *)own);
    syscall(258, pairs, 3, sizeof own, own, 0);
    __asm__("csrr %0, vlenb" : "=r"(vlenb));
    printf("%lu %lx %lx %lx", vlenb * 8, pairs[0][1], pairs[1][1], pairs[2][1]);
}
"""


@pytest.fixture(scope="module")
def identity(tmp_path_factory):
    return guest(tmp_path_factory.mktemp("cpus"), IDENTITY)


@pytest.mark.parametrize("cpu, expected", [
    ("spacemit-a60", "256 710 8000000058000001 1000000049772200"),
    ("spacemit-x60", "256 710 8000000058000001 1000000049772200"),
    ("spacemit-x100", "256 710 8000000058000002 33d8a600"),
    ("spacemit-a100", "1024 710 8000000041000002 10000000d5686200"),
])
def test_identity(identity, cpu, expected):
    done = run(QEMU, "-cpu", cpu, identity)
    assert (done.stdout, done.stderr) == (expected, "")


@pytest.mark.parametrize("line, cpus", [
    ("vfadd.vv v1, v2, v3", "a60 x100 a100"),
    ("clmul a0, a0, a0", "a60 x100 a100"),
    (".insn r 0x33, 5, 7, a0, a0, a0 # czero.eqz", "a60 x100 a100"),
    (".insn r 0x57, 0, 3, x1, x2, x3 # vandn.vv", "x100 a100"),
    (".insn r 0x57, 1, 0x77, x4, x2, x3 # vfwmaccbf16.vv", "x100 a100"),
    (".insn r 0x53, 0, 0x78, x1, x16, x1 # fli.s", "x100 a100"),
    (".insn r 0x33, 4, 0x14, a0, a0, a0 # xperm8", ""),
])
def test_standard_extensions(tmp_path, line, cpus):
    program = guest(tmp_path, f"""int main(void) {{
        __asm__ volatile("vsetivli zero, 4, e16, m1, ta, ma; {line}" ::: "a0");
    }}""", "-march=rv64gcv_zbc")
    for cpu in "a60", "x100", "a100":
        run(QEMU, "-cpu", f"spacemit-{cpu}", program, cwd=tmp_path,
            status=0 if cpu in cpus.split() else -4)


@pytest.mark.parametrize("cpu, message", [
    ("max,vlen=256,xsmtvdotii=on", "xsmtvdotii needs vlen=1024"),
    ("max,vlen=1024,xsmtvdot=on", "xsmtvdot needs vlen=256"),
    ("spacemit-a60,xsmtvdotii=on", "xsmtvdotii needs vlen=1024"),
    ("spacemit-a100,xsmtvdot=on", "xsmtvdot needs vlen=256"),
    ("spacemit-a100,vlen=256", "does not allow changing the value of 'vlen'"),
    ("rv64,vlen=256,xsmtvdot=on", "v=on"),
    ("max,vlen=256,smt-bf16=on", "smt-bf16 needs"),
    ("max,xsmtvdot=maybe", "'on' or 'off'"),
])
def test_refuses(identity, cpu, message):
    assert message in run(QEMU, "-cpu", cpu, identity, status=1).stderr
    assert message in run(SYSTEM_QEMU, "-M", "virt", "-bios", "none", "-display",
                          "none", "-cpu", cpu, status=1, timeout=20).stderr


def test_refuses_what_is_for_another_board(identity):
    assert "needs spacemit-x60" in run(QEMU, "-cpu", "spacemit-x100,migrate-on-trap=on",
                                       identity, status=1).stderr
    assert "needs a SpacemiT" in run(
        SYSTEM_QEMU, "-M", "virt", "-display", "none", "-cpu", "max,mixed-cores=on",
        status=1, timeout=20).stderr


def test_starts_on_no_more_harts_than_the_host_has_cpus(tmp_path):
    program, cpus = user_test(tmp_path, "smt-board"), os.sched_getaffinity(0)
    k3 = [QEMU, "-cpu", "spacemit-a100", program, "ff00", "ff00", "k3"]
    k1 = [QEMU, "-cpu", "spacemit-x60", program, "ff", "ff", "k1"]
    assert run(*k3).stdout == f"starts on {(1 << min(len(cpus), 8)) - 1:x}00\n"
    assert run("taskset", "-c", min(cpus), *k3).stdout == "starts on 100\n"
    assert run("taskset", "-c", min(cpus), *k1).stdout == "starts on 11\n"


@pytest.mark.parametrize("name", ["riscv64", "riscv64-static", "system-riscv64",
                                  "aarch64"])
def test_version(name):
    assert re.match(r".* version 11\.1\.\d+ \(qemu-ime \d+\.\d+\.\d+\)\n",
                    run(BUILD / f"bin/qemu-{name}", "--version").stdout)
