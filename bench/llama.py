# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama-bench, whole, on a model of 0.5B random weights."""

import json

from common import Command
from harness import OUT, VLEN, Report, figure, ours, output, stock, table, times
from llama_cpp import HALF_A_BILLION, llama_program, write_model

MODEL = OUT / "model.gguf"
PROMPT, GENERATED = 128, 32


def tokens_a_second(emulator: Command, arch: str, flavour: str, prompt: int,
                    generated: int, threads: int = 1) -> list[float]:
    """Of one run with no warm-up, so compiling is part of it."""
    results = json.loads(output([
        *emulator, *llama_program("llama-bench", arch, flavour), "-m", MODEL,
        "-p", str(prompt), "-n", str(generated), "-t", str(threads), "-r", "1",
        "--no-warmup", "-o", "json"]))
    return [result["avg_ts"] for result in results]


def llama() -> Report:
    write_model(MODEL, HALF_A_BILLION)
    host = output(["dpkg", "--print-architecture"]).strip()
    native = tokens_a_second([], host, "native", PROMPT, GENERATED)
    rows, bars = [], {}
    for core in VLEN:
        peer = tokens_a_second(stock(core), "riscv64", "rvv", 2, 1)
        uncompiled, own, two = (
            tokens_a_second(ours(cpu), "riscv64", "ime", PROMPT, GENERATED, threads)
            for cpu, threads in ((f"{core},hot-loops=off", 1), (core, 1), (core, 2)))
        for i, test in enumerate(("prompt", "generation")):
            runs = peer, uncompiled, own, two, native
            rows.append([core, test, *(figure(run[i]) for run in runs),
                         times(own[i] / peer[i]), times(native[i] / own[i])])
        bars[f"llama-bench prompt, {core}"] = own[0] / peer[0]
    MODEL.unlink()
    return Report(table(["Core", "Test", "Stock, RVV", "`hot-loops=off`", "Ours",
                         "Two threads", "Native", "Ours over stock",
                         "Native over ours"], rows), bars)
