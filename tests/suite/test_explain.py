# SPDX-License-Identifier: GPL-2.0-or-later
"""What a program is told when it traps, and under -d guest_errors."""

import re
import signal

import pytest
from support import QEMU, bare_metal, guest, run

M1 = "vsetvli t0, zero, e8, m1, ta, ma;"
HALVES = "vsetvli t0, zero, e16, m1, ta, ma;"


def kernel(code):
    return f"""__attribute__((noinline)) void kernel(void) {{
        __asm__ volatile("{code}" ::: "t0", "a0", "a7", "memory");
    }}"""


def emulate(folder, core, code, *options, status=0, before=""):
    program = guest(folder, f"""#include <signal.h>
        #include <unistd.h>
        {kernel(code)}
        int main(void) {{ {before} kernel(); kernel(); }}""")
    return run(QEMU, "-cpu", f"spacemit-{core}", *options, program, cwd=folder,
               status=status).stderr


@pytest.mark.parametrize("core, code, shown, cause, remedy", [
    ("a60", "vsetvli t0, zero, e32, m2, ta, ma; vmadot v2, v4, v5",
     "smt.vmadot v2, v4, v5, i8", "needs LMUL=1 and vtype is e32,m2", "m1"),
    ("a60", ".4byte 0xe241b12b", "smt.vmadot v2, v3, v4", "vd overlaps vs1", "vd"),
    ("a60", ".4byte 0xe232312b", "smt.vmadot v2, v4, v3", "vd overlaps vs2", "vd"),
    ("a60", ".4byte 0xe25231ab", "0xe25231ab", "vd is odd", "even vd"),
    ("a60", ".4byte 0x0000002b", "0x0000002b", "reserved", "spacemit-ime.h"),
    ("a60", "vfwmadot v2, v4, v5", "smt.vfwmadot", "lacks", "-cpu spacemit-a100"),
    ("x100,xsmtvdot=off", "vmadot v2, v4, v5", "smt.vmadot", "lacks",
     "-cpu spacemit-a60"),
    ("x60", "vmadot v2, v4, v5", "smt.vmadot", "includes harts 4-7", "harts 0-3"),
    ("a60,xsmtvdot=off", "vmadot v2, v4, v5", "smt.vmadot", "includes harts 4-7",
     "migrate-on-trap=on"),
    ("x100", "vfwmadot v2, v4, v5", "smt.vfwmadot",
     "never wrote to /proc/set_ai_thread", "write 0"),
    ("a100", "rdcycle t0", "cycle", "does not let programs", "user-counters=on"),
    ("x60", "rdinstret t0", "instret", "does not let programs", "user-counters=on"),
    ("a100", M1 + "csrwi vstart, 2; vmadot v2, v4, v5", "smt.vmadot",
     "vstart is 2", "clear vstart"),
    ("a100", "vsetvli t0, zero, e64, m1, ta, ma; vnpack.vv v2, v4, v5, 0",
     "smt.vnpack.vv", "vtype is e64,m1", "e8, e16 or e32"),
    ("a100", M1 + "li a7, 172; ecall; vadd.vv v1, v2, v3", "vadd.vv v1, v2, v3",
     r"system call at 0x\w+ <kernel\+0x8>.* set vill", "set vtype again"),
    ("a100", M1 + "vsetvli zero, zero, e8, m2, ta, ma; vle8.v v2, (sp)", "vle8.v",
     r"<kernel\+0x4>.* changed VLMAX, which set vill", "give that vsetvli"),
    ("a60", "vsetvli t0, zero, e64, mf2, ta, ma; vid.v v1", "vid.v",
     r"<kernel\+0x0>.* asked for e64,mf2", "spacemit-a100"),
    ("x100", M1 + "li a7, 172; ecall; vmadot v2, v4, v5", "smt.vmadot",
     r"system call at .* set vill", "set vtype again"),
    ("a60", HALVES + "addi t0, sp, 1; vle16.v v1, (t0)", "vle16.v",
     "naturally aligned", "vle8.v"),
])
def test_fatal_trap(tmp_path, core, code, shown, cause, remedy):
    number = signal.SIGBUS if "aligned" in cause else signal.SIGILL
    assert re.match(rf"qemu: .* at 0x\w+ <kernel\+0x\w+> in guest: .*{shown}.*\n"
                    rf"  cause: .*{cause}.*\n  remedy: .*{remedy}",
                    emulate(tmp_path, core, code, status=-number))


def test_the_end_of_a_file_is_not_misalignment(tmp_path):
    program = guest(tmp_path, f"""#include <sys/mman.h>
        int main(void) {{
            void *end = mmap(0, 64, PROT_READ, MAP_SHARED, memfd_create("", 0), 0);
            __asm__ volatile("{HALVES} vle16.v v1, (%0)" :: "r"(end) : "t0");
        }}""")
    assert "align" not in run(QEMU, "-cpu", "spacemit-a60", program, cwd=tmp_path,
                              status=-signal.SIGBUS).stderr


def test_a_probe_is_silent(tmp_path):
    assert emulate(tmp_path, "a60", "vfwmadot v2, v4, v5", status=signal.SIGILL,
                   before="signal(SIGILL, _exit);") == ""


def test_a_trap_in_a_shared_library(tmp_path):
    library = guest(tmp_path, kernel("vfwmadot v2, v4, v5"), "-fPIC",
                    name="libk é.so", link="-shared")
    program = guest(tmp_path, "void kernel(void); int main(void) { kernel(); }",
                    library, link="-pie")
    done = run(QEMU, "-L", "/usr/riscv64-linux-gnu", "-cpu", "spacemit-a60", program,
               cwd=tmp_path, status=-signal.SIGILL)
    assert "<kernel+0x0> in libk é.so: smt.vfwmadot" in done.stderr


def test_system_mode(tmp_path):
    machine = bare_metal(tmp_path, f"""#include "system/machine.h"
        {kernel("vsetvli t0, zero, e32, m2, ta, ma; vmadot v2, v4, v5")}
        void hart_main(int hart) {{ kernel(); finish(PASS); }}""")
    assert run(*machine).stderr == ""
    assert re.search("<kernel>: smt.vmadot v2.*\n.*LMUL=1 and vtype is e32,m2",
                     run(*machine, "-d", "guest_errors").stderr)


# Each has code that earns the note, and the nearest code that does not.
NOTES = {
    "subnormal input": (HALVES + "li t0, {}; vmv.v.x v4, t0; vfwmadot v2, v4, v5",
                        0x3ff, 0x400),
    "outside int16": (M1 + "li t0, -128; vmv.v.x v4, t0; li t0, {}; vmv.v.x v5, t0;"
                      "vmadot.hp v2, v4, v5, v0, 0", -16, 16),
    "selects nothing": (M1 + "li t0, {}; vmv.v.x v0, t0; vmadot.sp v2, v4, v6, v0, 1",
                        0x37, 0x35),
    "frm is not": (M1 + "fsrmi {}; vfwmadot v2, v4, v5", 1, 0),
    "below VLMAX": ("li t0, {}; vsetvli t0, t0, e8, m1, ta, ma; vmadot v2, v4, v5",
                    127, 128),
    "vill is set": (M1 + "{} vmadot v2, v4, v5", "li a7, 172; ecall;", ""),
    "no standard vector": ("{} vmadot v2, v4, v5;" + M1, "", M1),
}


@pytest.mark.parametrize("note", NOTES)
def test_notes(tmp_path, note):
    code, doubtful, sound = NOTES[note]
    log = ["-d", "guest_errors"]
    assert re.fullmatch(rf"note at 0x\w+ <kernel\+.*: smt\..*\n  .*{note}.*\n",
                        emulate(tmp_path, "a100", code.format(doubtful), *log))
    assert emulate(tmp_path, "a100", code.format(doubtful)) == ""
    assert emulate(tmp_path, "a100", code.format(sound), *log) == ""


MOVE = """#include <fcntl.h>
    #include <unistd.h>
    int main(void) {{
        __asm__ volatile("{}" ::: "t0");
        write(open("/proc/set_ai_thread", O_WRONLY), "0", 1);
        __asm__ volatile("{}");
    }}"""


@pytest.mark.parametrize("before, notes", [("", 0), ("csrr t0, vlenb", 1), (M1, 1)])
def test_a_move_after_vectors(tmp_path, before, notes):
    log = run(QEMU, "-cpu", "spacemit-x100", "-d", "guest_errors",
              guest(tmp_path, MOVE.format(before, ""))).stderr
    assert log.count("moves to an A100 after it has used vectors") == notes


def test_a_trap_after_a_move(tmp_path):
    assert "the thread moved to an A100" in run(
        QEMU, "-cpu", "spacemit-x100", guest(tmp_path, MOVE.format(M1, "vid.v v1")),
        cwd=tmp_path, status=-signal.SIGILL).stderr
