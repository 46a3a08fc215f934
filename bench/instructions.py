# SPDX-License-Identifier: GPL-2.0-or-later
"""Single instructions in a guest loop: the matrix forms, and all of RVV."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import geometric_mean
from typing import NamedTuple

from common import ROOT, Command
from harness import (BUILD, VLEN, Report, figure, guest, ours, output, stock,
                     table, times)

sys.path.append(str(ROOT / "target-riscv-smt/decode"))
from forms import forms, patterns  # noqa: E402

QEMU_SOURCE = BUILD / "deps/qemu"

# The bits of 0.5, by the width of the format.
HALF = {2: 0x3800, 4: 0x3f000000, 8: 0x3fe0000000000000}
BF16_HALF = 0x3f00
FIRST_TIER = ",hot-loops=off,warm-up=off"


@dataclass(frozen=True)
class Case:
    name: str
    words: tuple[int, ...]
    sew_bytes: int = 1
    lmul_log2: int = 0
    vl_short: int = 0
    half: int = 0
    data_bytes: int = 1
    twist: int = 0

    def line(self) -> str:
        vtype = (self.sew_bytes.bit_length() - 1) << 3 | self.lmul_log2 | 0xc0
        return " ".join(f"{n:x}" for n in (vtype, self.vl_short, self.half,
                                           self.data_bytes, self.twist, *self.words))


class Result(NamedTuple):
    ratio: float
    name: str
    vlen: int
    stock_ns: float
    own_ns: float


def measure(emulators: list[Command], cases: list[Case],
            rounds: int) -> list[dict[Case, float]]:
    """The best time of each legal case, with the emulators taking turns."""
    program = guest("words", "-march=rv64gcv")
    lines = "".join(case.line() + "\n" for case in cases)
    best: list[dict[Case, float]] = [{} for _ in emulators]
    for _ in range(rounds):
        for emulator, seen in zip(emulators, best):
            for case, text in zip(cases,
                                  output([*emulator, program], lines).split()):
                if text != "illegal":
                    seen[case] = min(seen.get(case, 1e9), float(text))
    return best


def vector_patterns() -> Iterator[tuple[str, str]]:
    """QEMU's names, each with its 32 bits: 0, 1, or a dot for an operand's."""
    for pattern in patterns(QEMU_SOURCE, QEMU_SOURCE / "target/riscv/insn32.decode"):
        if pattern.name.startswith("v"):
            yield pattern.name, "".join(
                str(pattern.fixedbits >> bit & 1) if pattern.fixedmask >> bit & 1
                else "." for bit in reversed(range(32)))


def encode(pattern: str, operands: int) -> int:
    """The pattern's fixed bits, with `operands` in the others."""
    free = int(re.sub("[-.]", "1", re.sub("[01]", "0", pattern)), 2)
    return int(re.sub("[-.]", "0", pattern), 2) | operands & free


def matrix_cases(half: int) -> Iterator[tuple[str, Case]]:
    """Each form, in its group, on four accumulators in turn."""
    for form in forms(QEMU_SOURCE):
        name, bits = form.pattern, form.input_bits
        group = ("packs" if bits == 0 else "vfwmadot" if bits == 16
                 else f"int{bits} .{name[-2:]}" if "_" in name else f"int{bits} dots")
        for imm in range(4) if bits == 0 else (0,):
            for sew in (1, 2, 4) if bits == 0 else (1,):
                words = tuple(form.encode(vd=vd, vs1=2, vs2=4, mask=1, scale=1, imm=imm)
                              for vd in (8, 10, 12, 14))
                yield group, Case(name, words, sew, half=half, data_bytes=2)


def tiles() -> Report:
    rows = []
    for core, bf16 in ("a60", False), ("a100", False), ("a100", True):
        groups = {case: group for group, case in
                  matrix_cases(BF16_HALF if bf16 else HALF[2])
                  if not bf16 or "hp" in group or "vfw" in group}
        [own] = measure(
            [ours(core + FIRST_TIER + (",smt-bf16=on" if bf16 else ""))], [*groups], 3)
        for group in dict.fromkeys(groups[case] for case in own):
            worst = max(own[case] for case in own if groups[case] == group)
            rows.append([core, group + (", BF16" if bf16 else ""), figure(worst)])
    return Report(table(["Core", "Forms", "Slowest form, ns"], rows))


# SEW in bytes, log2 of LMUL, masked, and how far vl is below VLMAX.
SHAPES = [(1, 0, False, 0), (4, 0, False, 0), (2, 1, True, 1), (8, 2, False, 1)]
# As words.c numbers them.
TWISTS = {"Quiet NaNs": 8, "Zeros": 9, "Huge values": 10, "Rounding down": 2,
          "Ties away from zero": 4}
COLD = 11


def rvv_case(name: str, pattern: str, fields: int,
             shape: tuple[int, int, bool, int]) -> Case:
    sew, lmul, masked, short = shape
    memory = pattern.endswith("00111")
    category = pattern[17:20]
    vs1, vs2, vds = 4, 24, [8, 16, 8, 16]
    if memory:
        vs1, vs2 = 11, 12 if pattern[4:6] == "10" else 24
    elif category == "111":
        vs1, vs2, vds = 12, 14 if name == "vsetvl" else 0, [13] * 4
    elif category in ("100", "101", "110"):
        vs1 = 10
    elif pattern.startswith("010000") and category in ("001", "010"):
        vds = [13] * 4
    unmasked = not masked and (category != "111" or memory)
    words = tuple(encode(pattern, (fields - 1) << 29 | unmasked << 25 | vs2 << 20
                         | vs1 << 15 | vd << 7) for vd in vds)

    wide_source = name.startswith("vfn") and "cvt" in name
    data = min(sew * 2, 8) if wide_source else sew
    if index := re.search(r"ei(\d+)", name):
        data = int(index[1]) // 8 if memory else 2
    floats = not memory and category in ("001", "101") and "_f_x" not in name
    half = BF16_HALF if "bf16" in name and data == 2 else HALF.get(data, 0)
    label = (name.replace("_", ".") + (f" ×{fields}" if fields > 1 else "")
             + f" e{8 * sew} m{1 << lmul}" + (" masked" if masked else ""))
    return Case(label, words, sew, lmul, short, half if floats else 0, data)


def rvv_cases() -> list[Case]:
    return [rvv_case(name, pattern, fields, shape)
            for name, pattern in vector_patterns()
            for fields in ((1, 2, 5, 8) if pattern.startswith("...") else (1,))
            for shape in SHAPES]


def speed_ups(cases: list[Case], options: str) -> list[Result]:
    results = []
    for core, vlen in VLEN.items():
        cpu = f"max,vlen={vlen},ztso=off{options}"
        peer, own = measure([stock(core), [ours(core)[0], "-cpu", cpu]], cases, 2)
        results += [Result(ns / own[case], case.name, vlen, ns, own[case])
                    for case, ns in peer.items()]
    return sorted(results)


def sweep() -> Report:
    cases = rvv_cases()
    floats = [case for case in cases if case.half]
    cold = [replace(case, twist=COLD) for case in cases]
    groups = {
        "Ordinary data": speed_ups(cases, FIRST_TIER),
        **{name: speed_ups([replace(case, twist=twist) for case in floats], FIRST_TIER)
           for name, twist in TWISTS.items()},
        "Code that runs once": speed_ups(cold, ""),
    }
    (BUILD / "bench/sweep.tsv").write_text("".join(
        "\t".join(map(str, [group, *result])) + "\n"
        for group, results in groups.items() for result in results))

    def mean(results: list[Result], vlen: int) -> float:
        return geometric_mean(each.ratio for each in results if each.vlen == vlen)

    return Report(
        table(["", "Cases", *(f"VLEN {vlen}" for vlen in VLEN.values()), "Worst case"],
              ([group, str(len(results)),
                *(times(mean(results, vlen)) for vlen in VLEN.values()),
                f"{times(results[0].ratio)}, {results[0].name} at {results[0].vlen}"]
               for group, results in groups.items())),
        {f"RVV instructions, VLEN {vlen}": mean(groups["Ordinary data"], vlen)
         for vlen in VLEN.values()})
