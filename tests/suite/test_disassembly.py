# SPDX-License-Identifier: GPL-2.0-or-later
"""Each of QEMU's ways to show an instruction, against real assemblers' words."""

import re
import struct

import pytest
from support import BARE_MACHINE, BUILD, QEMU, ROOT, encodings, guest, run

WORDS, TEXTS = map(list, zip(*encodings()))
PLUGIN = """
#include <qemu-plugin.h>
#include <stdio.h>
int qemu_plugin_version = QEMU_PLUGIN_VERSION;
static void show(struct qemu_plugin_tb *tb, void *unused) {
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++)
        fprintf(stderr, "%s\\n",
                qemu_plugin_insn_disas(qemu_plugin_tb_get_insn(tb, i)));
}
int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t *info, int argc,
                        char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, show, NULL);
    return 0;
}
"""


def matrix_lines(text):
    return [" ".join(line.split()) for line in re.findall(r"smt\..*", text)]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    words = "".join(f".4byte {word};" for word in WORDS)
    return guest(tmp_path_factory.mktemp("words"),
                 f'int main(void) {{ __asm__("{words}"); }}')


def test_log(program):
    log = run(QEMU, "-cpu", "spacemit-a100", "-d", "in_asm", program).stderr
    assert matrix_lines(log) == TEXTS


def test_plugin_interface(program, tmp_path):
    (tmp_path / "show.c").write_text(PLUGIN)
    run("cc", "-shared", "-fPIC", "-I", BUILD / "deps/qemu/include/plugins",
        *run("pkgconf", "--cflags", "glib-2.0").stdout.split(), "show.c",
        "-o", "show.so", cwd=tmp_path)
    assert matrix_lines(run(QEMU, "-cpu", "spacemit-a100", "-plugin",
                            tmp_path / "show.so", program).stderr) == TEXTS


def test_monitor(tmp_path):
    (tmp_path / "code").write_bytes(struct.pack(f"<{len(WORDS)}I", *WORDS))
    done = run(*BARE_MACHINE, "-S", "-monitor", "stdio", "-device",
               f"loader,file={tmp_path}/code,addr=0x80000000",
               input=f"x/{len(WORDS)}i 0x80000000\nquit\n")
    assert matrix_lines(done.stdout) == TEXTS


def test_gdb_script(program):
    done = run("gdb-multiarch", "-batch", "-x", BUILD / "share/qemu-ime/ime_gdb.py",
               "-ex", "disassemble main", program)
    assert matrix_lines(done.stdout) == TEXTS


def registers_of(text):
    """Those read and written, as the syntax table of docs/instructions.md has it."""
    name, operands = text.split(" ", 1)
    vd, vs1, *others = map(int, re.findall(r"v(\d+)", operands))
    written = {vd} if re.search(r"\.hp|\.vn", name) else {vd, vd + 1}
    read = {vs1, vs1 + bool(re.search(r"dot\d|\.sp", name)), *others,
            *(written if "dot" in name else ())}
    return " ".join(str(sum(1 << n for n in group)) for group in (read, written))


def test_registers_in_the_description(tmp_path):
    (tmp_path / "show.c").write_text(r"""#include <stdio.h>
        #include "target-riscv-smt/decode/insn.h"
        int main(void) {
            SmtInsn insn;
            for (unsigned word; scanf("%u", &word) == 1 && smt_decode(word, &insn);)
                printf("%u %u\n", smt_reads(&insn), smt_writes(&insn));
        }""")
    run("cc", "-I", ROOT, "show.c", "-o", "show",
        BUILD / "target-riscv-smt/decode/libmatrix-description.a", cwd=tmp_path)
    done = run(tmp_path / "show", input=" ".join(map(str, WORDS)))
    assert done.stdout.splitlines() == list(map(registers_of, TEXTS))
