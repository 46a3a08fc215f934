# SPDX-License-Identifier: GPL-2.0-or-later
"""What real programs, the profiler and the TCM library make of the boards."""

import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from support import BUILD, QEMU, ROOT, TESTS, dependency, guest, run, user_test

# For each hart, its first-level and second-level caches in KiB.
BOARDS = {"x60": [(32, 512)] * 8, "a60": [(32, 512)] * 8,
          "x100": [(64, 4096)] * 8 + [(32, 1024)] * 8}
BOARDS["a100"] = BOARDS["x100"]
boards = pytest.mark.parametrize("core", BOARDS)


def debian(core, program, *arguments):
    tree = dependency("riscv64_programs")
    done = run(QEMU, "-cpu", f"spacemit-{core}", "-L", tree, tree / "usr/bin" / program,
               *arguments)
    assert done.stderr == ""
    return done.stdout


@boards
def test_cpu_info(core):
    clusters = re.findall(r"4 processors \((\d+)-(\d+)\)", debian(core, "cpu-info"))
    assert clusters == [(str(first), str(first + 3))
                        for first in range(0, len(BOARDS[core]), 4)]


@boards
def test_lscpu(core):
    facts = dict(re.findall(r"^(.*?): +(.*)$", debian(core, "lscpu"), re.MULTILINE))
    assert facts["On-line CPU(s) list"] == f"0-{len(BOARDS[core]) - 1}"
    assert facts["L2 cache"] == ("10 MiB (4 instances)" if "100" in core
                                 else "1 MiB (2 instances)")
    assert debian(core, "lscpu", "--parse=CPU,MAXMHZ").splitlines()[-1] == (
        "15,1800.0000" if "100" in core else "7,1600.0000")


@boards
def test_lstopo(core):
    machine = ElementTree.fromstring(debian(core, "lstopo-no-graphics", "--of", "xml"))
    found = [(int(hart.get("os_index")), int(l1.get("cache_size")) // 1024,
              int(l2.get("cache_size")) // 1024)
             for l2 in machine.iterfind(".//object[@type='L2Cache']")
             for l1 in l2.iterfind(".//object[@type='L1Cache']")
             for hart in l1.iterfind(".//object[@type='PU']")]
    assert found == [(hart, *caches) for hart, caches in enumerate(BOARDS[core])]


def test_a_shell_among_the_files():
    assert debian("x100", "dash", "-c", """cd /sys/devices/system/cpu/cpu9; ls
        cat topology/cluster_cpus_list; cp /proc/cpuinfo /dev/null; realpath of_node
        ls -lR /proc/device-tree/ >/dev/null; stat -c %A /dev/tc?""").split() == [
        "cache", "cpufreq", "of_node", "online", "topology", "8-11",
        "/sys/firmware/devicetree/base/cpus/cpu@9", "crw-rw-rw-"]


def test_the_sysroot_hides_nothing(tmp_path):
    for folder in "proc", "dev", "sys/devices/system/cpu/cpu0":
        (tmp_path / "root" / folder).mkdir(parents=True)
    for file in "proc/cpuinfo", "sys/devices/system/cpu/online":
        (tmp_path / "root" / file).write_text("stale")
    run(QEMU, "-cpu", "spacemit-x100", "-L", tmp_path / "root",
        user_test(tmp_path, "smt-files"), 16, "ff00", "a100", 1024)


def test_the_profile_follows_a_thread(tmp_path):
    program = guest(tmp_path, """#include "user/board.h"
        __attribute__((noinline)) void kernel(void) {
            __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma;"
                             "vmadot v2, v4, v5" ::: "t0");
        }
        int main(void) { kernel(); write_to_gate("0"); kernel(); kernel(); }""")
    run(QEMU, "-cpu", "spacemit-x100", "-plugin",
        f"{BUILD}/lib/qemu-ime/libprofile.so,json={tmp_path}/profile", program)
    total = json.loads((tmp_path / "profile").read_text())["total"]
    assert (total["matrix"], total["macs"]) == (3, 4 * 8 * 4 + 2 * 8 * 16 * 8)


def test_a_limit_on_addresses(tmp_path):
    program = guest(tmp_path, "int main(void) { return 3; }")
    run("prlimit", f"--as={4 << 30}", QEMU, "-cpu", "spacemit-a100", program, status=3)


@pytest.mark.parametrize("core, layout", [("x60", "0x20000 4 0xd8000000 0"),
                                          ("x100", "0x60000 8 0x120000 0xc00")])
def test_the_tcm_library(core, layout):
    header = BUILD / "deps/ggml/src/ggml-cpu/spacemit"
    flags = shlex.join(["-lspine_tcm", "-D_GNU_SOURCE", f"-I{header}", f"-I{TESTS}"])
    assert run(ROOT / "scripts/run", "--tcm", "--cpu", f"spacemit-{core}",
               ROOT / "tests/tcm/library.c", env={"CFLAGS": flags}).stdout == layout


def test_tcm_needs_a_board(tmp_path):
    assert "SpacemiT" in run(ROOT / "scripts/run", "--tcm", "--cpu=max",
                             ROOT / "examples/dot.c", status=1).stderr
