# SPDX-License-Identifier: GPL-2.0-or-later
"""ggml's quantised products, on one thread."""

import functools
import shutil
from collections.abc import Callable
from statistics import geometric_mean

from common import ROOT, Command
from harness import BUILD, OUT, Report, figure, ours, output, stock, table, times

A60_TYPES = ["q4_0", "q4_1", "q4_K", "q8_0"]
TYPES = {"a60": A60_TYPES,
         "a100": A60_TYPES + ["q2_K", "q3_K", "q5_0", "q5_1", "q5_K", "q6_K",
                              "mxfp4"]}
ROWS = [1, 32, 64]
SIDE = 1024
# The best of its repeats then comes after the compilation.
COMPILING = ["env", "MILLISECONDS=700"]
BRIEFLY = ["env", "MILLISECONDS=100"]


def product(flavour: str, kind: str) -> Command:
    return [BUILD / f"ggml-{flavour}/ggml-products", "time", kind, str(SIDE),
            str(SIDE), *map(str, ROWS)]


def milliseconds(text: str) -> list[float]:
    return [float(line.split()[1]) * 1e3 for line in text.splitlines()]


def run_product(emulator: Command, flavour: str, kind: str) -> list[float]:
    return milliseconds(output([*emulator, *product(flavour, kind)]))


@functools.cache
def with_ime(core: str, kind: str) -> list[float]:
    return run_product([*COMPILING, *ours(core)], "ime", kind)


def ggml() -> Report:
    details, summary = [], []
    bars: dict[str, float] = {}
    for core, kinds in TYPES.items():
        peer = [run_product([*BRIEFLY, *stock(core)], "rvv", kind) for kind in kinds]
        plain = [run_product([*COMPILING, *ours(core)], "rvv", kind) for kind in kinds]
        native = [run_product(BRIEFLY, "native", kind) for kind in kinds]
        ime = [with_ime(core, kind) for kind in kinds]

        def ratios(slow: list[list[float]], fast: list[list[float]],
                   at: int) -> list[float]:
            return [s[at] / f[at] for s, f in zip(slow, fast)]

        for at, rows in enumerate(ROWS):
            by_ime = geometric_mean(ratios(peer, ime, at))
            by_plain = ratios(peer, plain, at)
            mean = geometric_mean(by_plain)
            summary.append([core, str(rows), *map(times, (
                by_ime, mean, min(by_plain),
                *(geometric_mean(ratios(own, native, at)) for own in (ime, plain))))])
        bars |= {f"ggml IME kernels, {core}": by_ime,
                 f"ggml RVV kernels, {core}": mean}
        details += [[core, kind, *(figure(run[i][-1])
                                   for run in (peer, plain, ime, native))]
                    for i, kind in enumerate(kinds)]
    return Report(
        table(["Core", "Rows", "IME kernels", "RVV kernels", "Worst RVV type",
               "IME time over native", "RVV time over native"], summary)
        + f"\n\nMilliseconds at {ROWS[-1]} rows:\n\n"
        + table(["Core", "Type", "Stock, RVV", "Ours, RVV", "Ours, IME",
                 "Native"], details), bars)


def slowdown(how: str, run_all: Callable[[str, list[Command]], str]) -> Report:
    """`run_all` runs a core's products in another way, and joins their output."""
    rows = []
    for core, kinds in TYPES.items():
        plain = [time for kind in kinds for time in with_ime(core, kind)]
        other = milliseconds(run_all(core, [product("ime", kind) for kind in kinds]))
        ratios = [slow / fast for slow, fast in zip(other, plain, strict=True)]
        for at, count in enumerate(ROWS):
            by_type = ratios[at::len(ROWS)]
            rows.append([core, str(count), times(geometric_mean(by_type)),
                         times(max(by_type))])
    return Report(table(["Core", "Rows", f"Time {how}", "Worst type"], rows))


def board() -> Report:
    """Started as on a board, where ggml moves or pins its own threads."""
    tcm = ["-E", f"LD_LIBRARY_PATH={BUILD}/lib/qemu-ime/riscv64"]
    rows = []
    for core, start, with_tcm in (("a100", "x100", False), ("a100", "x100", True),
                                  ("a60", "x60", True)):
        ratios = [slow / fast for kind in TYPES[core] for slow, fast in zip(
            run_product([*COMPILING, *ours(start), *(tcm if with_tcm else [])],
                        "ime", kind),
            with_ime(core, kind), strict=True)]
        rows.append([start + (", with TCM" if with_tcm else ""), core,
                     *(times(geometric_mean(ratios[at::len(ROWS)]))
                       for at in range(len(ROWS)))])
    header = ["Started on", "Time over", *(f"Rows: {n}" for n in ROWS)]
    return Report(table(header, rows))


def system() -> Report:
    def in_linux(core: str, commands: list[Command]) -> str:
        shutil.copy(commands[0][0], OUT)
        return output([ROOT / "scripts/boot", "--cpu", f"spacemit-{core}"], "".join(
            " ".join(map(str, [*COMPILING, "./ggml-products", *command[1:], "\n"]))
            for command in commands))
    return slowdown("inside Linux", in_linux)


def profile() -> Report:
    plugin = str(BUILD / "lib/qemu-ime/libprofile.so").replace(",", ",,")
    return slowdown("when profiled", lambda core, commands: "".join(
        output([*COMPILING, *ours(core), "-plugin", plugin, *command])
        for command in commands))
