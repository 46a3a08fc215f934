# SPDX-License-Identifier: GPL-2.0-or-later
"""Run benchmark sections and print their tables; see scripts/bench."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

import instructions
import llama
import products
import programs
from common import ROOT, Failure, main, say
from harness import OUT, Report

DOCS = ROOT / "docs/performance.md"
SECTIONS: dict[str, Callable[[], Report]] = {
    "tiles": instructions.tiles,
    "ggml": products.ggml,
    "sweep": instructions.sweep,
    "loops": programs.loops,
    "ordinary": programs.ordinary,
    "llama": llama.llama,
    "overhead": programs.overhead,
    "board": products.board,
    "system": products.system,
    "profile": products.profile,
    "fdot": programs.fdot,
}


def draw(bars: dict[str, float], path: Path) -> None:
    """A bar chart on a logarithmic scale, as SVG."""
    import matplotlib  # type: ignore[import]
    matplotlib.use("svg")
    from matplotlib import pyplot

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ime"})
    names = sorted(bars, key=bars.__getitem__)
    figure, axes = pyplot.subplots(figsize=(7.5, 0.9 + 0.32 * len(names)))
    drawn = axes.barh(names, [bars[name] for name in names], color="#2f6f9f")
    axes.bar_label(drawn, fmt="%.0f×", padding=3)
    axes.set(xscale="log", xlim=(1, 2 * max(bars.values())),
             xlabel="Times as fast as stock QEMU")
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, bbox_inches="tight", metadata={
        "Date": None, "Creator": None, "Format": None, "Type": None})


def update_docs(name: str, text: str) -> None:
    DOCS.write_text(re.sub(
        f"(<!-- {name} -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{text}\n{match[2]}", DOCS.read_text(),
        count=1, flags=re.DOTALL))


def cli() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--docs", action="store_true")
    parser.add_argument("sections", nargs="*")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        raise Failure(f"there is no section {unknown.pop()}. They are: "
                      f"{', '.join(SECTIONS)}.")

    OUT.mkdir(exist_ok=True)
    bars: dict[str, float] = {}
    for name in args.sections or SECTIONS:
        say(f"Measuring {name}")
        report = SECTIONS[name]()
        print(f"## {name}\n\n{report.text}\n", flush=True)
        bars |= report.bars
        if args.docs:
            update_docs(name, report.text)
    if not args.sections:
        draw(bars, (DOCS.parent if args.docs else OUT) / "speed.svg")


if __name__ == "__main__":
    main(cli)
