# SPDX-License-Identifier: GPL-2.0-or-later
"""ggml's quantised products, on one thread."""

import shutil
from collections.abc import Callable
from statistics import geometric_mean

from common import ROOT, Command
from harness import (BUILD, OUT, Report, figure, ours, output, stock, table, times,
                     verdict)

A60_TYPES = ["q4_0", "q4_1", "q4_K", "q8_0"]
TYPES = {"a60": A60_TYPES,
         "a100": A60_TYPES + ["q2_K", "q3_K", "q5_0", "q5_1", "q5_K", "q6_K",
                              "mxfp4"]}
ROWS = [1, 32, 64]
SIDE = 1024


def product(flavour: str, kind: str) -> Command:
    return [BUILD / f"ggml-{flavour}/ggml-products", "time", kind, str(SIDE),
            str(SIDE), *map(str, ROWS)]


def milliseconds(text: str) -> list[float]:
    return [float(line.split()[1]) * 1e3 for line in text.splitlines()]


def run_product(emulator: Command, flavour: str, kind: str) -> list[float]:
    return milliseconds(output([*emulator, *product(flavour, kind)]))


def ggml() -> Report:
    details, summary = [], []
    bars: dict[str, float] = {}
    for core, kinds in TYPES.items():
        peer, plain, ime, native = (
            [run_product(emulator, flavour, kind) for kind in kinds]
            for emulator, flavour in ((stock(core), "rvv"), (ours(core), "rvv"),
                                      (ours(core), "ime"), ([], "native")))

        def ratios(slow: list[list[float]], fast: list[list[float]],
                   at: int) -> list[float]:
            return [s[at] / f[at] for s, f in zip(slow, fast)]

        for at, rows in enumerate(ROWS):
            by_ime = geometric_mean(ratios(peer, ime, at))
            by_plain = ratios(peer, plain, at)
            mean, least = geometric_mean(by_plain), min(by_plain)
            goal = 15 if rows == 1 else 50
            summary.append([
                core, str(rows),
                f"{times(by_ime)} ({goal}×, {verdict(by_ime >= goal)})",
                f"{times(mean)} (6×, {verdict(mean >= 6)})",
                f"{times(least)} (2×, {verdict(least >= 2)})",
                times(geometric_mean(ratios(ime, native, at)))])
        bars |= {f"ggml IME kernels, {core}": by_ime,
                 f"ggml RVV kernels, {core}": mean}
        details += [[core, kind, *(figure(run[i][-1])
                                   for run in (peer, plain, ime, native))]
                    for i, kind in enumerate(kinds)]
    return Report(
        table(["Core", "Rows", "IME kernels (goal)", "RVV kernels (goal)",
               "Worst RVV type (goal)", "IME time over native"], summary)
        + f"\n\nMilliseconds at {ROWS[-1]} rows:\n\n"
        + table(["Core", "Type", "Stock, RVV", "Ours, RVV", "Ours, IME",
                 "Native"], details), bars)


def slowdown(how: str, goal: float,
             run_all: Callable[[str, list[Command]], str]) -> Report:
    """`run_all` runs a core's products in another way, and joins their output."""
    rows = []
    for core, kinds in TYPES.items():
        plain = [time for kind in kinds
                 for time in run_product(ours(core), "ime", kind)]
        other = milliseconds(run_all(core, [product("ime", kind) for kind in kinds]))
        ratios = [slow / fast for slow, fast in zip(other, plain, strict=True)]
        for at, count in enumerate(ROWS):
            by_type = ratios[at::len(ROWS)]
            mean = geometric_mean(by_type)
            rows.append([core, str(count),
                         f"{times(mean)} ({goal}×, {verdict(mean <= goal)})",
                         times(max(by_type))])
    return Report(table(["Core", "Rows", f"Time {how} (goal)", "Worst type"], rows))


def system() -> Report:
    def in_linux(core: str, commands: list[Command]) -> str:
        shutil.copy(commands[0][0], OUT)
        return output([ROOT / "scripts/boot", "--cpu", f"spacemit-{core}"], "".join(
            f"./ggml-products {' '.join(map(str, command[1:]))}\n"
            for command in commands))
    return slowdown("inside Linux", 1.5, in_linux)


def profile() -> Report:
    plugin = str(BUILD / "lib/qemu-ime/libprofile.so").replace(",", ",,")
    return slowdown("when profiled", 2, lambda core, commands: "".join(
        output([*ours(core), "-plugin", plugin, *command]) for command in commands))
