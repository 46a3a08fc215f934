# SPDX-License-Identifier: GPL-2.0-or-later
"""spacemit-ime.h, against words from real assemblers."""

import re
import struct

import pytest
from support import HEADER, encodings, run

COMPILERS = {
    "gcc": ["riscv64-linux-gnu-gcc"],
    "clang": ["clang-22", "--target=riscv64-linux-gnu"],
}
SPELLINGS = {
    "llvm": lambda text: text,
    "vendor": lambda text: text.removeprefix("smt.").removesuffix(", i8"),
    "suffixed": lambda text: (f"{text}, fp16" if "vfw" in text
                              else text.replace(", ", ",")),
}


def assemble(folder, compiler, suffix, lines, status=0):
    source = folder / f"code.{suffix}"
    if suffix == "S":
        source.write_text("\n".join(lines) + "\n")
    else:
        body = "".join(f'__asm__ volatile("{line}");\n' for line in lines)
        source.write_text(f"void code(void) {{\n{body}}}\n")
    return run(*COMPILERS[compiler], "-march=rv64gv", "-O2", "-Wall", "-Wextra",
               "-Wpedantic", "-Werror", "-include", HEADER, "-c", source,
               "-o", folder / "code.o", status=status)


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("suffix", ["c", "cc", "S"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_words(tmp_path, compiler, suffix, spelling):
    words, texts = zip(*encodings())
    assemble(tmp_path, compiler, suffix, map(SPELLINGS[spelling], texts))
    run("riscv64-linux-gnu-objcopy", "-O", "binary", "-j", ".text",
        tmp_path / "code.o", tmp_path / "code.bin")
    code = (tmp_path / "code.bin").read_bytes()
    assert struct.unpack_from(f"<{len(words)}I", code) == words


def test_the_words_cover_all_46_forms():
    assert len({re.sub(r" .*?(i[48])?$", r"\1", text)
                for _, text in encodings()}) == 46


@pytest.mark.parametrize("line, message", [
    ("vmadot v1, v4, v5", "must be even"),
    ("vmadot v2, a0, v5", "v0 to v31"),
    ("vmadot v2, v4, v32", "v0 to v31"),
    ("vmadot v2, v3, v5", "overlap vs1"),
    ("vmadot v2, v4, v2", "overlap vs2"),
    ("vmadot v2, v4, v5, fp16", "no type fp16"),
    ("vmadot v2, v4", "vs2"),
    ("vmadot1 v2, v5, v6", "must be even"),
    ("vmadot1 v2, v4, v6, i4", "no type i4"),
    ("vmadot.sp v2, v4, v6, v7, 0", "v0 or v1"),
    ("vmadot.sp v0, v4, v6, v1, 0", "overlap mask"),
    ("vmadot.sp v2, v4, v6, v0, 4", "0 to 3"),
    ("vmadot.sp v2, v4, v6, v0, 2, i4", "0 to 1"),
    ("vmadot.hp v1, v4, v6, v1, 0", "overlap scale"),
    ("vmadot.hp v2, v4, v6, v0, 8", "0 to 7"),
    ("vfwmadot v2, v4, v6, i8", "no type i8"),
    ("vfwmadot2 v2, v5, v6", "must be even"),
    ("vpack.vv v2, v4, v3, 0", "overlap vs2"),
    ("vnpack.vv v3, v4, v5, -1", "0 to 3"),
])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_refuses(tmp_path, compiler, line, message):
    done = assemble(tmp_path, compiler, "c", [line], status=None)
    assert re.search(f"rror: .*{message}", done.stderr)
