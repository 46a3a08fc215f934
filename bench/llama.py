# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama-bench on a small model with random weights."""

import json
import os
import random
import struct
from pathlib import Path

from common import Command
from deps import obtain
from harness import BUILD, OUT, VLEN, Report, figure, ours, output, stock, table, times

WIDTH, HIDDEN, LAYERS, VOCABULARY = 1024, 2816, 2, 4096
PROMPT, GENERATED = 32, 8
F32, Q4_0 = 0, 2


def gguf_string(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()


def gguf_value(value: str | int | float) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", 8) + gguf_string(value)
    return (struct.pack("<II", 4, value) if isinstance(value, int)
            else struct.pack("<If", 6, value))


def write_model(path: Path) -> None:
    """A Llama in GGUF: Q4_0 matrices, and norms of ones."""
    settings: dict[str, str | int | float] = {
        "general.architecture": "llama", "tokenizer.ggml.model": "none",
        "llama.vocab_size": VOCABULARY, "llama.context_length": 2048,
        "llama.embedding_length": WIDTH, "llama.feed_forward_length": HIDDEN,
        "llama.block_count": LAYERS, "llama.attention.head_count": 8,
        "llama.attention.layer_norm_rms_epsilon": 1e-5}
    layer = {"attn_norm": [WIDTH], "ffn_norm": [WIDTH], "ffn_down": [HIDDEN, WIDTH],
             "ffn_gate": [WIDTH, HIDDEN], "ffn_up": [WIDTH, HIDDEN],
             **{f"attn_{name}": [WIDTH, WIDTH] for name in ("q", "k", "v", "output")}}
    shapes = {"token_embd": [WIDTH, VOCABULARY], "output": [WIDTH, VOCABULARY],
              "output_norm": [WIDTH],
              **{f"blk.{n}.{name}": shape for n in range(LAYERS)
                 for name, shape in layer.items()}}

    head = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), len(settings))
    head += b"".join(gguf_string(key) + gguf_value(value)
                     for key, value in settings.items())
    data = bytearray()
    seeded = random.Random(1)
    for name, shape in shapes.items():
        head += gguf_string(f"{name}.weight") + struct.pack(
            f"<I{len(shape)}QIQ", len(shape), *shape, Q4_0 if shape[1:] else F32,
            len(data))
        if shape[1:]:
            for _ in range(shape[0] * shape[1] // 32):
                data += struct.pack("<e", seeded.uniform(-0.01, 0.01))
                data += seeded.randbytes(16)
        else:
            data += struct.pack("<f", 1) * shape[0]
    path.write_bytes(head + bytes(-len(head) % 32) + data)


def llama_bench(arch: str, flavour: str) -> Command:
    """The program, on its own C library and our build of ggml."""
    root = obtain(f"llama_{arch}")
    libraries = next(root.glob("usr/lib/*-linux-gnu"))
    path = [BUILD / f"llama-{flavour}/ggml/src", libraries, libraries / "llama"]
    return [next(libraries.glob("ld-linux*")), "--library-path",
            ":".join(map(os.fspath, path)), root / "usr/bin/llama-bench"]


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
