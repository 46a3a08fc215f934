#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Write spacemit-ime.h. Usage: make_header.py DECODE FORMATS OUTPUT"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TEMPLATE = """\
/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SpacemiT's matrix instructions for GCC and clang, as assembler macros.
 * Force-include this file (-include spacemit-ime.h) in C, C++ or .S files.
 * The macros leave nothing in a program but the instructions that it names.
 *
 * Generated from xsmtvdot.decode and formats.s.
 */

#if defined(__riscv) && !defined(SPACEMIT_IME_H)
#define SPACEMIT_IME_H

#ifdef __ASSEMBLER__
{assembly}
#else
{statements}
#endif

#endif
"""


def mnemonic_macros(decode: str) -> Iterator[str]:
    for name, pattern, form in re.findall(r"^(\w+) +([01. ]+)@(\w+)$", decode,
                                          re.MULTILINE):
        bits = int(pattern.replace(" ", "").replace(".", "0"), 2)
        mnemonic = name.replace("_", ".")
        if form in ("pack", "narrow"):
            mnemonic += ".vv"
        for prefix in "smt.", "":
            yield (f".macro {prefix}{mnemonic} operands:vararg\n"
                   f"  smt.format.{form} {bits:#010x}, \\operands\n.endm")


def c_statement(assembly: str) -> str:
    lines = (line.replace("\\", "\\\\").replace('"', '\\"')
             for line in assembly.splitlines())
    return "__asm__(\n" + "\n".join(f'"{line}\\n"' for line in lines) + ");"


def main() -> None:
    decode, formats, output = map(Path, sys.argv[1:])
    shared = [line for line in formats.read_text().splitlines()
              if line and not line.startswith("#")]
    # Link-time optimisation joins the assembly of many files.
    assembly = "\n".join([".ifndef .Lsmt.number.v0", *shared,
                          *mnemonic_macros(decode.read_text()), ".endif"])
    statements = "\n".join([
        "#pragma GCC diagnostic push",
        '#pragma GCC diagnostic ignored "-Woverlength-strings"',
        c_statement(assembly),
        "#pragma GCC diagnostic pop"])
    output.write_text(TEMPLATE.format(assembly=assembly,
                                      statements=statements))


if __name__ == "__main__":
    main()
