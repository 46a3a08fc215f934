# SPDX-License-Identifier: GPL-2.0-or-later
"""Ordinary programs: vector loops, and what scalar code pays for our changes."""

import time
from statistics import geometric_mean

from common import Command, Failure
from harness import (OUT, VLEN, Report, figure, guest, ours, output, stock,
                     table, times, verdict)


def loops() -> Report:
    program = guest("loops", "-march=rv64gcv_zba_zbb_zfh_zvfh", "-ffast-math")
    ratios: dict[str, list[float]] = {}
    for core in VLEN:
        peer, own = ([line.split()
                      for line in output([*emulator, program]).splitlines()]
                     for emulator in (stock(core), ours(core)))
        for theirs, mine in zip(peer, own):
            if theirs[3] != mine[3]:
                raise Failure(f"{mine[0]} gives another result than on stock.")
            ratios.setdefault(mine[0], []).append(
                float(theirs[2]) / float(mine[2]))
    mean = geometric_mean(ratio for row in ratios.values() for ratio in row)
    return Report(
        table(["Loop"] + [f"{core}, {size}" for core in VLEN
                          for size in ("small", "large")],
              ([name, *map(times, row)] for name, row in ratios.items()))
        + f"\n\nGeometric mean: {times(mean)} (goal 5×, {verdict(mean >= 5)}).",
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
    emulators = [stock("a60"), [ours("a60")[0], *stock("a60")[1:]]]
    rows = []
    for name, probe, arguments, rounds in (
            ("Scalar code, ms", milliseconds, [], 10),
            ("Start-up, ms", milliseconds, ["exit"], 200),
            ("Peak memory, MiB", peak_mebibytes, [], 3)):
        runs = [[probe([*emulator, program, *arguments])
                 for emulator in emulators] for _ in range(rounds)]
        peer, own = map(min, zip(*runs))
        rows.append([name, figure(peer), figure(own), f"{own / peer - 1:+.1%}",
                     f"+5%, {verdict(own <= 1.05 * peer)}"])
    return Report(table(["", "Stock", "Ours", "Change", "Goal"], rows))
