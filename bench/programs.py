# SPDX-License-Identifier: GPL-2.0-or-later
"""Whole programs: FDOT and vector loops, and what scalar code pays."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from common import Command, Failure
from harness import (BUILD, OUT, VLEN, Report, figure, guest, ours, output, stock,
                     table, times)


def side_by_side(peer: Command, own: Command,
                 program: Path) -> Iterator[tuple[str, str, float, float]]:
    """Each line of the program's has two labels, a time and a digest."""
    runs = (output([*emulator, program]).splitlines() for emulator in (peer, own))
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


def milliseconds(command: Command) -> float:
    start = time.perf_counter()
    output(command)
    return (time.perf_counter() - start) * 1e3


def peak_mebibytes(command: Command) -> float:
    output(["/usr/bin/time", "-f", "%M", "-o", OUT / "peak", *command])
    return int((OUT / "peak").read_text()) / 1024


def overhead() -> Report:
    program = guest("scalar", "-march=rv64gc")
    # The same CPU on both sides, since setting one up is part of starting.
    emulators: list[Command] = [stock("a60"), [ours("a60")[0], *stock("a60")[1:]]]
    rows = []
    for name, probe, arguments, rounds in (
            ("Scalar code, ms", milliseconds, "", 10),
            ("Start-up, ms", milliseconds, "exit", 200),
            ("Peak memory, MiB", peak_mebibytes, "", 10)):
        runs = [[probe([*emulator, program, *arguments.split()])
                 for emulator in emulators] for _ in range(rounds)]
        peer, own = (min(run[side] for run in runs) for side in (0, 1))
        rows.append([name, figure(peer), figure(own), f"{own / peer - 1:+.1%}"])
    return Report(table(["", "Stock", "Ours", "Change"], rows))
