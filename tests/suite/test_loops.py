# SPDX-License-Identifier: GPL-2.0-or-later
"""The compiler of hot loops: that it runs, and that nothing shows that it did."""

import json
import re
import shutil

import pytest
from support import BUILD, QEMU, ROOT, guest, host_targets, run

STOCK = BUILD / "stock/qemu-riscv64"
TRACE = ["-d", "trace:riscv_hot_loop_*"]
# It runs for long enough to be compiled on any host, and prints 42.
LONG = """#include <stdio.h>
#include <time.h>
int main(void) {
    unsigned long x = 1;
    while (clock() < CLOCKS_PER_SEC)
        for (int i = 0; i < 1000000; i++) { x = x * 3 + 1; __asm__("" : "+r"(x)); }
    puts("42");
}"""


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return guest(tmp_path_factory.mktemp("long"), LONG)


@pytest.fixture(scope="module")
def ordinary(tmp_path_factory):
    """The benchmark's loops, vectorised."""
    path = tmp_path_factory.mktemp("ordinary") / "ordinary"
    run("clang-22", "--target=riscv64-linux-gnu", "--ld-path=ld.lld-22", "-static",
        "-O3", "-ffast-math", "-march=rv64gcv_zba_zbb", ROOT / "bench/ordinary.c",
        "-lm", "-o", path)
    return path


def compiled(log):
    """By the address of each loop: its instructions, and how many it calls."""
    return {int(pc, 16): (int(size), int(calls)) for pc, size, calls in re.findall(
        r"compiled (\S+) (\d+) instructions, (\d+) of them called", log)}


def checksums(text):
    return [line.split()[::2] for line in text.splitlines()]


@pytest.mark.parametrize("cpu", ["spacemit-a60", "spacemit-x100", "rv64", "sifive-u54"])
def test_it_is_on_by_default(long, cpu):
    done = run(QEMU, "-cpu", cpu, *TRACE, long)
    assert done.stdout == "42\n" and compiled(done.stderr)
    assert " finished" in done.stderr and "abandoned" not in done.stderr


@pytest.mark.parametrize("words", [
    ["-cpu", "spacemit-a60,hot-loops=off"], ["-one-insn-per-tb"],
    ["-cpu", "spacemit-a60,fast-vector=off,hot-loops=eager"]])
def test_what_turns_it_off(long, words):
    assert run(QEMU, *words, *TRACE, long).stderr == ""


def test_a_loop_that_leaves_at_its_head_is_not_entered_again(tmp_path):
    """It is compiled for one vl, and then starts with others."""
    program = guest(tmp_path, """#include <stdio.h>
        #include <time.h>
        static char bytes[1 << 20];
        static __attribute__((noinline)) void fill(long left, long value) {
            char *at = bytes;
            __asm__ volatile("vsetvli t0, %1, e8, m8, ta, ma; vmv.v.x v8, %2;"
                             "1: vse8.v v8, (%0); sub %1, %1, t0; add %0, %0, t0;"
                             "beqz %1, 2f; vsetvli t0, %1, e8, m8, ta, ma; j 1b; 2:"
                             : "+r"(at), "+r"(left) : "r"(value) : "t0", "memory");
        }
        int main(void) {
            while (clock() < CLOCKS_PER_SEC / 2) fill(sizeof(bytes), 1);
            fputs("short\\n", stderr);
            for (int i = 100; i > 0; i--) fill(i, i);
            return bytes[41] != 42;
        }""")
    log = run(QEMU, "-cpu", "spacemit-a60", "-d", "trace:riscv_hot_loop_left",
              program).stderr
    assert 0 < log.split("short\n")[1].count("hot_loop_left") <= 200


def test_a_short_program_compiles_nothing(tmp_path):
    short = guest(tmp_path, "int main() { for (volatile int i = 0; i < 1e6; i++); }")
    assert run(QEMU, *TRACE, short).stderr == ""
    assert compiled(run(QEMU, "-cpu", "max,hot-loops=eager", *TRACE, short).stderr)


def test_a_wrong_mode_is_refused(long):
    assert "hot-loops is on, off or eager, not 'soon'" in run(
        QEMU, "-cpu", "max,hot-loops=soon", long, status=1).stderr


def test_a_missing_compiler_is_said_once(tmp_path, long):
    alone = shutil.copy(QEMU, tmp_path)
    for emulator, cpu, why in ((alone, "max", "libloops.so"),
                               (alone, "max,hot-loops=eager", "libloops.so"),
                               (f"{QEMU}-static", "max,hot-loops=on", "static")):
        done = run(emulator, "-cpu", cpu, long)
        [warning] = done.stderr.splitlines()
        assert done.stdout == "42\n" and "uncompiled" in warning and why in warning
    assert run(f"{QEMU}-static", long).stderr == ""


@pytest.mark.parametrize("vlen", [256, 1024])
def test_ordinary_loops_as_on_stock_qemu(ordinary, vlen):
    cpu = f"max,vlen={vlen}"
    expected = checksums(run(STOCK, "-cpu", cpu, ordinary, 0).stdout)
    done = run(QEMU, "-cpu", f"{cpu},hot-loops=eager", "-d",
               "trace:riscv_hot_loop_compiled", ordinary, 0)
    assert checksums(done.stdout) == expected
    loops = compiled(done.stderr).values()
    assert len(loops) > len(expected) >= 20
    assert sum(calls for _, calls in loops) < sum(size for size, _ in loops) / 50


@pytest.mark.parametrize("target", sorted(host_targets() - {"SSE2", "AVX3"}))
def test_random_loops_on_every_host_target(program, target):
    words = [program("smt-random-rvv"), 100000, 120, "loops"]
    done = run(QEMU, "-cpu", "max,vlen=512,hot-loops=eager", "-d",
               "trace:riscv_hot_loop_compiled", *words, env={"IME_HOST_SIMD": target})
    helpers = run(QEMU, "-cpu", "max,vlen=512,fast-vector=off", *words)
    assert done.stdout == helpers.stdout
    assert done.stderr.count("compiled") > 120


def test_random_loops_without_the_hosts_traps(program):
    """As on an Arm host. A guest that blocks SIGFPE leaves us none."""
    words = [program("smt-random-rvv"), 200000, 120, "loops"]
    assert (run("env", "--block-signal=FPE", QEMU, "-cpu",
                "spacemit-a60,hot-loops=eager", *words).stdout
            == run(QEMU, "-cpu", "spacemit-a60,fast-vector=off", *words).stdout)


@pytest.mark.parametrize("threads", [0, 3])
def test_a_profile_is_exact(tmp_path, threads):
    """With stores, a fault, a varying vl and a matrix instruction in the loop."""
    source = f"""#include <pthread.h>
        #include <signal.h>
        #include <sys/mman.h>
        static char pages[4][8][4096] __attribute__((aligned(4096)));
        static void mend(int number, siginfo_t *info, void *context) {{
            mprotect((void *)((long)info->si_addr & -4096), 4096, 3);
        }}
        __attribute__((noinline)) void *kernel(void *memory) {{
            mprotect(memory + 5 * 4096, 4096, 0);
            for (long i = 0; i < 3000; i++)
                __asm__ volatile("vsetvli t0, %1, e8, m1, ta, ma; vle8.v v4, (%0);"
                                 "vmadot v2, v4, v5; vse8.v v2, (%0); sb t0, (%0);"
                                 "vadd.vv v5, v5, v4"
                                 :: "r"(memory + 9 * i), "r"(i % 7 ? 32 : i % 32)
                                 : "t0", "memory");
            return 0;
        }}
        int main(void) {{
            struct sigaction action = {{.sa_sigaction = mend, .sa_flags = SA_SIGINFO}};
            pthread_t ids[3];
            sigaction(SIGSEGV, &action, 0);
            for (int i = 0; i < {threads}; i++)
                pthread_create(ids + i, 0, kernel, pages[i]);
            kernel(pages[3]);
            for (int i = 0; i < {threads}; i++) pthread_join(ids[i], 0);
        }}"""
    kernel = guest(tmp_path, source)

    def profile(mode):
        plugin = f"{BUILD}/lib/qemu-ime/libprofile.so,json={tmp_path}/{mode}"
        log = run(QEMU, "-cpu", f"spacemit-a60,hot-loops={mode}", "-plugin", plugin,
                  *TRACE, kernel).stderr
        functions = json.loads((tmp_path / mode).read_text())["functions"]
        return [each for each in functions if each["name"] == "kernel"], log

    expected, _ = profile("off")
    counts, log = profile("eager")
    assert counts == expected != []
    assert "abandoned" in log and log.count("finished") < 3000


def test_a_full_code_cache(program):
    words = [program("smt-random-rvv"), 300000, 20, "loops"]
    done = run(QEMU, "-tb-size", 2, "-cpu", "spacemit-a100,hot-loops=eager", "-d",
               "trace:tb_flush", *words)
    helpers = run(QEMU, "-cpu", "spacemit-a100,fast-vector=off", *words)
    assert done.stdout == helpers.stdout
    assert done.stderr.count("tb_flush") > 3
