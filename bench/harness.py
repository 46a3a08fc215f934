# SPDX-License-Identifier: GPL-2.0-or-later
"""What the benchmarks share: the emulators, the guest compiler and tables."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from common import ROOT, Command, Failure, build_dir, run

BUILD = build_dir()
OUT = BUILD / "bench"
VLEN = {"a60": 256, "a100": 1024}


def ours(core: str) -> Command:
    return [BUILD / "bin/qemu-riscv64", "-cpu", f"spacemit-{core}"]


def stock(core: str) -> Command:
    """Stock QEMU with the core's VLEN, and no barriers that the core lacks."""
    return [BUILD / "stock/qemu-riscv64", "-cpu",
            f"max,vlen={VLEN[core]},ztso=off"]


def output(command: Command, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True,
                          check=False, cwd=OUT)
    if done.returncode:
        raise Failure(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def guest(name: str, *flags: str, target: str = "riscv64") -> Path:
    run(["clang-22", f"--target={target}-linux-gnu", "--ld-path=ld.lld-22",
         "-O2", "-static", *flags, ROOT / f"bench/{name}.c", "-lm",
         "-o", OUT / name], f"bench/{name}.c does not compile.")
    return OUT / name


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |"
                     for row in [header, ["---"] * len(header), *rows])


@dataclass
class Report:
    """Markdown, and the speed-ups over stock QEMU that go in the chart."""

    text: str
    bars: dict[str, float] = field(default_factory=dict)
