# SPDX-License-Identifier: GPL-2.0-or-later
"""SpacemiT's matrix instructions in gdb 13 or later. Load it with `source`.

It adds the command `tile`, and teaches gdb's disassembler the instructions.
"""

import json
import re
import struct
from pathlib import Path
from typing import Any

import gdb  # type: ignore[import]
import gdb.disassembler  # type: ignore[import]

FORMS = json.loads(Path(__file__).with_name("xsmtvdot.json").read_text())
BITS = {"int4": 4, "uint4": 4, "int8": 8, "uint8": 8, "int32": 32,
        "fp16": 16, "bf16": 16, "fp32": 32}
# By the bytes in a register, the rows of A, which are also the columns of B.
SIDES = {32: 4, 128: 8}


def operand_text(operand: Any, word: int) -> str:
    value = sum((word >> piece["position"]) % (1 << piece["length"]) << piece["shift"]
                for piece in operand["pieces"])
    return f"v{value}" if operand["registers"] else str(value)


def disassemble(word: int) -> str | None:
    for form in FORMS:
        if word & form["mask"] == form["fixed"]:
            parts = [*(operand_text(operand, word) for operand in form["operands"]),
                     form["printed_type"]]
            return f"smt.{form['mnemonic']}\t{', '.join(filter(None, parts))}"
    return None


class MatrixDisassembler(gdb.disassembler.Disassembler):  # type: ignore[misc]
    def __call__(self, info: gdb.disassembler.DisassembleInfo) -> object:
        if bytes(info.read_memory(1))[0] & 3 != 3:
            return None
        text = disassemble(int.from_bytes(info.read_memory(4), "little"))
        return text and gdb.disassembler.DisassemblerResult(4, text)


def read_register(number: int) -> bytes:
    try:
        frame = gdb.selected_frame()
        value = frame.read_register(f"v{number}")["b"]
        # On a K3 gdb's registers have the A100's size, whichever core this is.
        size = int(frame.read_register("vlenb"))
    except (ValueError, gdb.error) as error:
        raise gdb.GdbError(f"Cannot read v{number}: {error}") from error
    return bytes(int(value[i]) for i in range(size))


def elements(data: bytes, kind: str) -> list[str]:
    bits = BITS[kind]
    whole = int.from_bytes(data, "little")
    raw = [whole >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]
    if "int" in kind:
        sign = 0 if kind.startswith("u") else 1 << bits - 1
        return [str((value ^ sign) - sign) for value in raw]
    if kind == "fp16":
        return [f"{value:.5g}" for value, in struct.iter_unpack("<e", data)]
    singles = b"".join(struct.pack("<I", value << 32 - bits) for value in raw)
    return [f"{value:.{9 if bits == 32 else 4}g}"
            for value, in struct.iter_unpack("<f", singles)]


class Tile(gdb.Command):  # type: ignore[misc]
    """Print vector registers as the tile that they hold.
Usage: tile A|B|C TYPE REGISTER
TYPE is int4, uint4, int8, uint8, int32, fp16, bf16 or fp32.
A 32-bit C takes REGISTER and the next. For the pair that holds A, use
"tile slide TYPE REGISTER" or "tile sparse TYPE REGISTER".
B is printed as it is multiplied: a column of it is contiguous in the register."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        match = re.fullmatch(
            rf"(a|b|c|slide|sparse)\s+({'|'.join(BITS)})\s+\$?v(\d+)",
            argument.strip().lower())
        if not match:
            raise gdb.GdbError(self.__doc__)
        role, kind, first = match[1], match[2], int(match[3])
        data = read_register(first)
        side = SIDES.get(len(data))
        if not side:
            raise gdb.GdbError(f"A core with VLEN={8 * len(data)} has no tiles.")
        if BITS[kind] not in ((16, 32) if role == "c" else (4, 8, 16)):
            raise gdb.GdbError(f"No instruction has {kind} in {role.upper()}.")
        if BITS[kind] == 32 or role in ("slide", "sparse"):
            data += read_register(first + 1)

        values = elements(data, kind)
        width = (side if role == "c"
                 else len(values) // (2 * side if role == "slide" else side))
        rows = [values[at:at + width] for at in range(0, len(values), width)]
        if role == "b":
            rows = [list(column) for column in zip(*rows)]
        print(f"{role.upper() if len(role) == 1 else 'A'}, "
              f"{len(rows)}x{len(rows[0])} {kind}:")
        for row in rows:
            print(*(value.rjust(max(map(len, values))) for value in row))


Tile("tile", gdb.COMMAND_DATA)
gdb.disassembler.register_disassembler(MatrixDisassembler("spacemit-ime"),
                                       "riscv:rv64")
