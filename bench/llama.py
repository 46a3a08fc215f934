# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama-bench on a small model with random weights."""

import functools
import json

from common import Command
from harness import OUT, VLEN, Report, figure, ours, output, stock, table, times
from llama_cpp import llama_program, write_model

PROMPT, GENERATED = 32, 8

llama_bench = functools.partial(llama_program, "llama-bench")


def tokens_a_second(command: Command, repeats: int) -> list[float]:
    """Prompt and generation on one thread, and then on two."""
    results = json.loads(output([
        *command, "-m", OUT / "model.gguf", "-p", str(PROMPT), "-n", str(GENERATED),
        "-t", "1,2", "-r", str(repeats), "--no-warmup", "-o", "json"]))
    return [max(result["samples_ts"]) for result in results]


def llama() -> Report:
    write_model(OUT / "model.gguf")
    host = output(["dpkg", "--print-architecture"]).strip()
    native = tokens_a_second(llama_bench(host, "native"), 20)
    rows, bars = [], {}
    for core in VLEN:
        peer, plain, ime = (
            tokens_a_second([*emulator, *llama_bench("riscv64", flavour)], repeats)
            for emulator, flavour, repeats in (
                (stock(core), "rvv", 1), (ours(core), "rvv", 2),
                (ours(core), "ime", 8)))
        for i in range(4):
            rows.append([core, ("prompt", "generation")[i % 2], str(1 + i // 2),
                         *(figure(run[i]) for run in (peer, plain, ime, native)),
                         times(ime[i] / peer[i]), times(native[i] / ime[i])])
        bars[f"llama-bench prompt, {core}"] = ime[0] / peer[0]
    return Report(table(["Core", "Test", "Threads", "Stock, RVV", "Ours, RVV",
                         "Ours, IME", "Native", "IME over stock", "Native over IME"],
                        rows), bars)
