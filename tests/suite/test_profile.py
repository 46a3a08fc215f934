# SPDX-License-Identifier: GPL-2.0-or-later
"""The profiler, on code whose counts are known."""

import json
import re

import pytest
from support import BUILD, QEMU, ROOT, bare_metal, guest, run

PLUGIN = BUILD / "lib/qemu-ime/libprofile.so"
# The loop's first matrix instruction ends a page, and so a block.
KERNEL = r"""
void kernel(long steps);
__asm__(".text\n.option push\n.option norvc\n.option norelax\n"
        ".balign 4096\n.skip 4096 - 16\n.globl kernel\n.type kernel, @function\n"
        "kernel: vsetvli t0, zero, e8, m1, ta, ma\n"
        "1: vle8ff.v v4, (ra); ld t0, 0(sp)\n"
        "vmadot v2, v4, v5; vmadot v2, v4, v5, i4; vfwmadot v6, v4, v5\n"
        "vpack.vv v8, v4, v5, 0; vsetvl t0, zero, zero\n"
        "addi a0, a0, -1; bnez a0, 1b; ret\n"
        ".size kernel, . - kernel\n.option pop");
"""
THREADS = """#include <pthread.h>
void kernel(long steps);
static void *work(void *unused) { kernel(100000); return 0; }
int main(void) {
    pthread_t threads[20];
    for (int i = 0; i < 20; i++) pthread_create(&threads[i], 0, work, 0);
    for (int i = 0; i < 20; i++) pthread_join(threads[i], 0);
}"""


def check_kernel(path, calls, steps, file):
    profile = json.loads(path.read_text())
    n = calls * steps
    [kernel] = [f for f in profile["functions"] if f["name"] == "kernel"]
    assert kernel == {
        "name": "kernel", "file": str(file), "matrix": 3 * n, "packs": n,
        "macs": n * (8 * 16 * 8 + 8 * 32 * 8 + 8 * 8 * 8),
        "vector": 2 * n + calls, "scalar": 3 * n + calls,
        "matrix_share": pytest.approx(3 * n / (9 * n + 2 * calls)),
        "mnemonics": {"smt.vmadot": 2 * n, "smt.vfwmadot": n, "smt.vpack.vv": n}}
    assert profile["total"]["matrix"] == 3 * n


def test_threads_in_a_shared_library(tmp_path):
    library = guest(tmp_path, KERNEL, name="libk é.so", link="-shared")
    program = guest(tmp_path, THREADS, library, link="-pie")
    run(ROOT / "scripts/run", "--json", "a, b.json", program, cwd=tmp_path)
    check_kernel(tmp_path / "a, b.json", 20, 100000, library)


def test_table(tmp_path):
    done = run(ROOT / "scripts/run", "--cpu", "spacemit-a60", "--profile",
               ROOT / "examples/q4-matmul.c")
    steps = 16 * 256 * 64 // (4 * 8 * 4)
    assert "Profile" not in done.stdout
    assert re.search(rf" {steps} +{16 * 256 * 64} +0 .*%  block_dots in q4-matmul\n"
                     rf" +smt.vmadot: {steps}\n", done.stderr)


def test_an_illegal_probe_did_not_run(tmp_path):
    program = guest(tmp_path, """#include <signal.h>
        #include <ucontext.h>
        static void skip(int number, siginfo_t *info, void *context) {
            ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC] += 4;
        }
        int main(void) {
            struct sigaction action = {.sa_sigaction = skip, .sa_flags = SA_SIGINFO};
            sigaction(SIGILL, &action, 0);
            __asm__("vmadot v2, v4, v5; vfwmadot v2, v4, v5");
        }""")
    run(ROOT / "scripts/run", "--cpu=spacemit-a60", "--json", tmp_path / "p", program)
    total = json.loads((tmp_path / "p").read_text())["total"]
    assert total["mnemonics"] == {"smt.vmadot": 1}


def test_each_process_has_its_own(tmp_path):
    program = guest(tmp_path, KERNEL + """#include <sys/wait.h>
        #include <unistd.h>
        int main(void) {
            kernel(5);
            if (chdir("/") || close(2)) return 1;
            if (fork()) wait(0); else kernel(7);
        }""")
    run(ROOT / "scripts/run", "--json", "p", program, cwd=tmp_path)
    [child] = tmp_path.glob("p.*")
    check_kernel(tmp_path / "p", 1, 5, program)
    check_kernel(child, 1, 7, program)


def test_bare_metal(tmp_path):
    machine = bare_metal(tmp_path, KERNEL + """#include "system/machine.h"
        void hart_main(int hart) { kernel(1000); finish(PASS); }""")
    run(*machine, "-plugin", f"{PLUGIN},elf={machine[-1]},json={tmp_path}/p")
    check_kernel(tmp_path / "p", 1, 1000, machine[-1])


def test_position_independent_program_under_linux(tmp_path):
    program = guest(tmp_path, KERNEL + THREADS, link="-pie")
    run(ROOT / "scripts/boot", "--harts=2", "--json", tmp_path / "p", program)
    functions = json.loads((tmp_path / "p").read_text())["functions"]
    [kernel] = [f for f in functions if f["name"] == "kernel"]
    assert (kernel["matrix"], kernel["packs"]) == (6_000_000, 2_000_000)


@pytest.mark.parametrize("option, message", [
    ("jsn=x", "the options are json=FILE and elf=FILE"),
    (f"elf={ROOT}/LICENSE", "not a readable 64-bit ELF file"),
    ("json=absent/p", "absent/p: No such file or directory"),
])
def test_errors(tmp_path, option, message):
    program = guest(tmp_path, "int main(void) {}")
    assert message in run(QEMU, "-plugin", f"{PLUGIN},{option}", program,
                          cwd=tmp_path, status=1).stderr
