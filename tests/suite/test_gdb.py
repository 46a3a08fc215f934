# SPDX-License-Identifier: GPL-2.0-or-later
"""A real gdb on the emulators, with our script loaded."""

import subprocess
import time

import pytest
from support import BUILD, QEMU, bare_metal, guest

# v4 counts up from -4, and v5 is all twos.
KERNEL = r"""
int sums[64];
__attribute__((noinline)) void kernel(void) {
    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\n"
                     "vid.v v4; vadd.vi v4, v4, -4; vmv.v.i v5, 2\n"
                     "vmv.v.i v2, 0; vmv.v.i v3, 0\n"
                     "tile: smt.vmadot v2, v4, v5\n"
                     "store: vs2r.v v2, (%0)\n"
                     "stored: nop" :: "r"(sums) : "t0", "memory");
}
"""
BARE = KERNEL + """#include "system/machine.h"
void hart_main(int hart) { kernel(); finish(READ_CSR(0x7c1) ? PASS : FAIL); }"""


def debug(folder, emulator, commands, status=0):
    """Stop at the matrix instruction, run the commands, and let the guest end."""
    script = ["target remote socket", "break *tile", "continue", "delete",
              *commands, "delete", "continue"]
    with subprocess.Popen(emulator, cwd=folder) as qemu:
        try:
            while not (folder / "socket").exists() and qemu.poll() is None:
                time.sleep(0.01)
            done = subprocess.run(
                ["gdb-multiarch", "-batch", "-x", BUILD / "share/qemu-ime/ime_gdb.py",
                 *(f"--eval-command={line}" for line in script), "guest"],
                cwd=folder, capture_output=True, text=True, timeout=60)
            assert qemu.wait(60) == status, done
        finally:
            qemu.kill()
    return "\n".join(" ".join(line.split())
                     for line in (done.stdout + done.stderr).splitlines())


def in_user_mode(folder, core, *commands, status=0):
    guest(folder, KERNEL + "int main(void) { kernel(); return sums[0] & 127; }")
    return debug(folder, [QEMU, "-cpu", f"spacemit-{core}", "-g", "socket", "guest"],
                 commands, status)


def tile(title, rows):
    return "\n".join([title, *(" ".join(map(str, row)) for row in rows)]) + "\n"


@pytest.mark.parametrize("core, side", [("a60", 4), ("a100", 8)])
def test_step_read_and_write(tmp_path, core, side):
    depth = 2 * side
    a = [[depth * i + k - 4 for k in range(depth)] for i in range(side)]
    b = [[2] * side for _ in range(depth)]
    b[1][0] = -7
    c = [[sum(a[i][k] * b[k][j] for k in range(depth)) for j in range(side)]
         for i in range(side)]
    output = in_user_mode(
        tmp_path, core, "x/i $pc", "set $v5.b[1] = -7", "tile A int8 v4",
        "tile B int8 $v5", "stepi", "print $pc == &store", "tile C int32 v2",
        status=c[0][0] & 127)
    assert "smt.vmadot v2, v4, v5, i8" in output
    assert tile(f"A, {side}x{depth} int8:", a) in output
    assert tile(f"B, {depth}x{side} int8:", b) in output
    assert "$1 = 1" in output
    assert tile(f"C, {side}x{side} int32:", c) in output


def test_types_and_errors(tmp_path):
    output = in_user_mode(
        tmp_path, "a100", "set $v8.w[0] = 0xc0203c00", "tile A fp16 v8",
        "tile C bf16 v8", "tile C fp32 v8", "tile A int4 v4", "tile slide uint8 v4",
        "tile sparse int8 v4", "tile C int8 v2", "tile C fp32 v31", "tile D",
        status=2 * sum(range(-4, 12)) & 127)
    for text in ["A, 8x8 fp16:\n1 -2.0625 0", "C, 8x8 bf16:\n0.007812 -2.5 0",
                 "C, 8x8 fp32:\n-2.50366211 0", "A, 8x32 int4:\n-4 -1 -3 -1 -2",
                 "A, 16x16 uint8:\n252 253", "A, 8x32 int8:\n-4 -3",
                 "No instruction has int8 in C", "Cannot read v32", "Usage: tile"]:
        assert text in output


def test_system_mode(tmp_path):
    output = debug(
        tmp_path, [*bare_metal(tmp_path, BARE), "-S", "-gdb", "unix:socket,server"],
        ["print/x $mcpm", "set $mcpm = -1", "print/x $mcpm", "set $v2.w[9] = 1000",
         "stepi", "watch sums[9]", "continue"])
    assert "$1 = 0x0\n$2 = 0x100000001" in output
    assert f"New value = {1000 + 2 * sum(range(12, 28))}" in output


def test_a_thread_that_moves_to_an_a100(tmp_path):
    guest(tmp_path, KERNEL + """#include "user/board.h"
        int main(void) { kernel(); write_to_gate("0"); kernel(); }""")
    show = ["print $vlenb", "print $v5.b[127]", "tile B int8 v5"]
    output = debug(tmp_path, [QEMU, "-cpu", "spacemit-x100", "-g", "socket", "guest"],
                   [*show, "break *store", "continue", "continue", *show])
    assert "$1 = 32\n$2 = 0\n" + tile("B, 8x4 int8:", [[2] * 4] * 8) in output
    assert "$3 = 128\n$4 = 2\n" + tile("B, 16x8 int8:", [[2] * 8] * 16) in output


def test_a_breakpoint_in_a_loop_that_is_already_compiled(tmp_path):
    guest(tmp_path, r"""
        __attribute__((noinline)) void count(void) {
            __asm__ volatile("li t0, 0; li t1, 1000\n"
                             "1: addi t0, t0, 1\n"
                             "inside: addi t1, t1, -1; bnez t1, 1b" ::: "t0", "t1");
        }
        int main(void) { count(); __asm__ volatile("tile: nop"); count(); }""")
    text = debug(
        tmp_path, [QEMU, "-cpu", "max,hot-loops=eager", "-g", "socket", "guest"],
        ["break *inside", *["continue"] * 5, "print $t0", "delete", "stepi 6",
         "print $t0"])
    assert "$1 = 5\n" in text and "$2 = 7\n" in text
