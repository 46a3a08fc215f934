#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Write the table of xsmtvdot.decode's forms, as JSON or as decode.c's rows.

Usage: forms.py QEMU_SOURCE OUTPUT
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

# By the bits of a product's inputs: the type that is printed after the operands,
# and those that the assembler takes. MCPM chooses a float's format, so its
# suffix encodes nothing.
TYPES: dict[int, tuple[str, list[str]]] = {
    0: ("", []), 4: ("i4", ["i4"]), 8: ("i8", ["i8"]), 16: ("", ["fp16", "bf16"])}


@dataclass(frozen=True)
class Piece:
    """`length` bits of a value from `shift` up, which lie at `position`."""
    position: int
    length: int
    shift: int


@dataclass(frozen=True)
class Operand:
    name: str
    registers: int  # 2 for a pair, and 0 for an immediate.
    largest: int
    pieces: list[Piece]


@dataclass(frozen=True)
class Form:
    pattern: str
    mnemonic: str
    mask: int
    fixed: int
    operands: list[Operand]
    input_bits: int
    printed_type: str
    accepted_types: list[str]

    def encode(self, **values: int) -> int:
        """The word with these operands, and 0 for the others."""
        return self.fixed | sum(
            (values.get(operand.name, 0) >> piece.shift) % (1 << piece.length)
            << piece.position
            for operand in self.operands for piece in operand.pieces)


def patterns(qemu: Path, decode: Path) -> list[Any]:
    """The Patterns that QEMU's decodetree.py finds in a file."""
    # It keeps what it has parsed in globals, so each file gets a new copy.
    script = qemu / "scripts/decodetree.py"
    decodetree = ModuleType("decodetree")
    exec(compile(script.read_bytes(), script, "exec"), vars(decodetree))
    vars(decodetree)["input_file"] = str(decode)
    top = decodetree.ExcMultiPattern(0)
    with decode.open(encoding="utf-8") as lines:
        decodetree.parse_file(lines, top)
    # Building the tree is what rejects patterns that overlap.
    for pattern in top.pats:
        pattern.prop_masks()
    top.build_tree()
    return list(decodetree.allpatterns)


def operand_of(name: str, field: Any) -> Operand:
    is_pair = getattr(field, "func", None) == "pair"
    plain = field.base if is_pair else field
    pieces = []
    shift = int(is_pair)
    for part in reversed(getattr(plain, "subs", [plain])):
        pieces.append(Piece(part.pos, part.len, shift))
        shift += part.len
    registers = 0 if name == "imm" else 2 if is_pair else 1
    return Operand(name, registers, (1 << shift) - 1, pieces)


def forms(qemu: Path) -> Iterator[Form]:
    for pattern in patterns(qemu, Path(__file__).with_name("xsmtvdot.decode")):
        fields = pattern.base.fields | pattern.fields
        bits = fields["bits"].value if "bits" in fields else 0
        operands = [operand_of(name, fields[name])
                    for name in pattern.base.base.fields if name != "bits"]
        yield Form(pattern.name, pattern.name.replace("_", "."), pattern.fixedmask,
                   pattern.fixedbits, operands, bits, *TYPES[bits])


def c_row(form: Form) -> str:
    operands = ""
    for operand in form.operands:
        pieces = ", ".join(f"{{ {piece.position}, {piece.length}, {piece.shift} }}"
                           for piece in operand.pieces)
        operands += (f'    OPERAND({operand.name}, {operand.registers}, {pieces})\n')
    return (f'FORM({form.pattern}, "{form.mnemonic}", {form.mask:#010x}, '
            f'{form.fixed:#010x}, {form.input_bits}, "{form.printed_type}",\n'
            f"{operands})\n")


def main() -> None:
    qemu, output = map(Path, sys.argv[1:])
    output.write_text(
        json.dumps([asdict(form) for form in forms(qemu)]) + "\n"
        if output.suffix == ".json" else "".join(map(c_row, forms(qemu))))


if __name__ == "__main__":
    main()
