#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Write spacemit-ime.h. Usage: make_header.py TABLE OPERANDS OUTPUT"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TEMPLATE = """\
/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SpacemiT's matrix instructions for GCC and clang, as assembler macros.
 * Force-include this file (-include spacemit-ime.h) in C, C++ or .S files.
 * The macros leave nothing in a program but the instructions that it names.
 *
 * Generated from xsmtvdot.decode and operands.s.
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


def encoder(operands: list[Any]) -> Iterator[str]:
    """The lines that check these operands, and emit them with the fixed bits."""
    terms = ["\\fixed"]
    for operand in operands:
        name, registers = operand["name"], operand["registers"]
        macro = "immediate" if not registers else "register"
        yield (f"  smt.{macro} {name}, \\{name}, {operand['largest']}"
               + (f", {registers}" if registers else ""))
        if registers and name != "vd":
            yield f"  smt.apart {name}, \\{name}"
        terms += ["(((.Lsmt.{}>>{shift})&{})<<{position})".format(
            name, (1 << piece["length"]) - 1, **piece) for piece in operand["pieces"]]
    yield f"  .set .Lsmt.word, {'|'.join(terms)}"
    yield "  smt.emit"


def names(form: Any, template: str) -> str:
    return ", ".join(template.format(operand["name"]) for operand in form["operands"])


def mnemonic_macro(forms: list[Any], layouts: list[Any]) -> Iterator[str]:
    """One mnemonic's forms differ in their types. The first is the default."""
    def call(form: Any) -> str:
        return (f"  smt.layout{layouts.index(form['operands'])} {form['fixed']:#010x}, "
                + names(form, "\\{}"))

    head = f".macro smt.{forms[0]['mnemonic']} {names(forms[0], '{}:req')}"
    typed = [(name, form) for form in forms for name in form["accepted_types"]]
    if typed:
        yield f"{head}, type={typed[0][0]}"
        for name, form in typed:
            yield from [f"  .ifc \\type,{name}", call(form), "  .else"]
        yield '  .error "this instruction has no type \\type"'
        yield from ["  .endif"] * len(typed)
    else:
        yield from [head, call(forms[0])]
    yield ".endm"


def macros(table: list[Any]) -> Iterator[str]:
    layouts: list[Any] = []
    by_mnemonic: dict[str, list[Any]] = {}
    for form in table:
        by_mnemonic.setdefault(form["mnemonic"], []).append(form)
        if form["operands"] not in layouts:
            yield f".macro smt.layout{len(layouts)} fixed, {names(form, '{}')}"
            yield from [*encoder(form["operands"]), ".endm"]
            layouts.append(form["operands"])
    for mnemonic, forms in by_mnemonic.items():
        yield from mnemonic_macro(forms, layouts)
        yield f".macro {mnemonic} operands:vararg\n  smt.{mnemonic} \\operands\n.endm"


def c_statement(assembly: str) -> str:
    lines = (line.replace("\\", "\\\\").replace('"', '\\"')
             for line in assembly.splitlines())
    return "__asm__(\n" + "\n".join(f'"{line}\\n"' for line in lines) + ");"


def main() -> None:
    table, operands, output = map(Path, sys.argv[1:])
    shared = [line for line in operands.read_text().splitlines()
              if line and not line.startswith("#")]
    # Link-time optimisation joins the assembly of many files.
    assembly = "\n".join([".ifndef .Lsmt.number.v0", *shared,
                          *macros(json.loads(table.read_text())), ".endif"])
    statements = "\n".join([
        "#pragma GCC diagnostic push",
        '#pragma GCC diagnostic ignored "-Woverlength-strings"',
        c_statement(assembly),
        "#pragma GCC diagnostic pop"])
    output.write_text(TEMPLATE.format(assembly=assembly,
                                      statements=statements))


if __name__ == "__main__":
    main()
