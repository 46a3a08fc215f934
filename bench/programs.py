# SPDX-License-Identifier: GPL-2.0-or-later
"""Whole programs: FDOT and loops, and what scalar code pays."""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from common import ROOT, Command, Failure, run
from harness import (BUILD, OUT, VLEN, Report, figure, guest, ours, output, stock,
                     table, times)

ORDINARY = ["-O3", "-ffast-math"]
VECTORS = "-march=rv64gcv_zba_zbb"


def side_by_side(peer: Command, own: Command,
                 program: Path) -> Iterator[tuple[str, str, float, float]]:
    """Each line of the program's has two labels, a time and a digest."""
    runs = (output([*emulator, program, seconds]).splitlines()
            for emulator, seconds in ((peer, "0.03"), (own, "0.2")))
    for theirs, mine in zip(*(map(str.split, lines) for lines in runs)):
        if theirs[3] != mine[3]:
            raise Failure(f"{program.name} {mine[:2]} differs from stock QEMU.")
        yield mine[0], mine[1], float(theirs[2]), float(mine[2])


def fdot() -> Report:
    names = ["FP8 to FP32", "FP8 to FP16", "FP16 to FP32"]
    program = guest("fdot", "-march=armv8-a+sme2+sme-f8f16+sme-f8f32",
                    target="aarch64")
    cells: dict[str, list[str]] = {}
    bars = {}
    for bits, precision, peer, own in side_by_side(
            [BUILD / "stock/qemu-aarch64"], [BUILD / "bin/qemu-aarch64"], program):
        cells.setdefault(bits, []).append(
            f"{figure(peer)} → {figure(own)} ({times(peer / own)})")
        if bits == "512":
            bars[f"FDOT, {names[int(precision)]}"] = peer / own
    rows = [[bits, *row] for bits, row in cells.items()]
    return Report(table(["Bits", *names], rows), bars)


def loops() -> Report:
    program = guest("loops", "-march=rv64gcv_zba_zbb_zfh_zvfh", "-ffast-math")
    ratios: dict[str, list[float]] = {}
    for core in VLEN:
        for name, _, peer, own in side_by_side(stock(core), ours(core), program):
            ratios.setdefault(name, []).append(peer / own)
    mean = geometric_mean(ratio for row in ratios.values() for ratio in row)
    return Report(
        table(["Loop"] + [f"{core}, {size}" for core in VLEN
                          for size in ("small", "large")],
              ([name, *map(times, row)] for name, row in ratios.items()))
        + f"\n\nGeometric mean: {times(mean)}.",
        {"Ordinary vector loops": mean})


def timed(command: Command) -> dict[str, tuple[float, str]]:
    return {name: (float(seconds), checksum) for name, seconds, checksum
            in map(str.split, output(command).splitlines())}


def over_native(core: str, is_vectorised: bool) -> dict[str, tuple[float, float]]:
    """By loop, its time over the host's: uncompiled, and compiled."""
    flags = ORDINARY if is_vectorised else [*ORDINARY, "-fno-vectorize",
                                            "-fno-slp-vectorize"]
    run(["clang-22", *flags, "-march=native", ROOT / "bench/ordinary.c", "-lm", "-o",
         OUT / "ordinary-native"], "bench/ordinary.c does not compile.")
    program = guest("ordinary", *flags,
                    VECTORS if is_vectorised else VECTORS.replace("gcv", "gc"))
    native = timed([OUT / "ordinary-native", "0.03"])
    peer = timed([*stock(core), program, "0"])
    uncompiled = timed([*ours(f"{core},hot-loops=off"), program, "0.03"])
    own = timed([*ours(core), program, "0.3"])
    for name in own:
        if own[name][1] != peer[name][1]:
            raise Failure(f"ordinary.c's {name} differs from stock QEMU.")
    return {name: (uncompiled[name][0] / seconds, own[name][0] / seconds)
            for name, (seconds, _) in native.items()}


def ordinary() -> Report:
    columns = {"Vectorised, a60": over_native("a60", True),
               "Vectorised, a100": over_native("a100", True),
               "No vectors": over_native("a60", False)}
    for column in columns.values():
        before, after = zip(*column.values())
        column["**Mean**"] = geometric_mean(before), geometric_mean(after)
    return Report(table(["Loop", *columns], (
        [name, *(" → ".join(map(figure, column[name])) for column in columns.values())]
        for name in columns["No vectors"])))


def milliseconds(command: Command) -> float:
    start = time.perf_counter()
    output(command)
    return (time.perf_counter() - start) * 1e3


def measured(command: Command, form: str) -> list[float]:
    output(["/usr/bin/time", "-f", form, "-o", OUT / "measured", *command])
    return [float(word) for word in (OUT / "measured").read_text().split()]


def peak_mebibytes(command: Command) -> float:
    return measured(command, "%M")[0] / 1024


def overhead() -> Report:
    program = guest("scalar", "-march=rv64gc")
    # The same CPU on both sides, since setting one up is part of starting.
    emulator, cpu = ours("a60")[0], stock("a60")[2]
    emulators: list[Command] = [
        stock("a60"), [emulator, "-cpu", f"{cpu},hot-loops=off"],
        [emulator, "-cpu", cpu]]
    rows = []
    for name, probe, arguments, rounds in (
            ("Scalar code, ms", milliseconds, "", 10),
            ("Its peak memory, MiB", peak_mebibytes, "", 3),
            ("Start-up, ms", milliseconds, "exit", 200),
            ("Its peak memory, MiB", peak_mebibytes, "exit", 10)):
        runs = [[probe([*emulator, program, *arguments.split()])
                 for emulator in emulators] for _ in range(rounds)]
        rows.append([name, *(figure(min(side)) for side in zip(*runs))])
    return Report(table(["", "Stock", "`hot-loops=off`", "Ours"], rows)
                  + "\n\n" + compiling())


def compiling() -> str:
    """Many loops in turn, each hot for only so long."""
    program = guest("ordinary", *ORDINARY, VECTORS)
    rows = []
    for seconds in "0.005", "0.03", "0.1":
        *spent, peak = measured(
            [*ours("a100"), "-d", "trace:riscv_hot_loop_compiled", "-D", OUT / "log",
             program, seconds], "%U %S %M")
        loops = [int(us) / 1e6 for us in
                 re.findall(r"in (\d+) us", (OUT / "log").read_text())]
        rows.append([figure(sum(spent)), str(len(loops)),
                     f"{sum(loops) / sum(spent):.0%}", figure(peak / 1024)])
    return table(["CPU seconds of `ordinary.c`", "Loops compiled", "Spent on that",
                  "Peak memory, MiB"], rows)
