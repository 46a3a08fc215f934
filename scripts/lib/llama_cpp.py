# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama.cpp and random models for it, for a test and a benchmark."""

import os
import random
import struct
from pathlib import Path
from typing import NamedTuple

from common import Command, build_dir
from deps import obtain

F32, Q4_0 = 0, 2
Value = str | int | float | list[str]
WIDTH = 1024
# A prime, so that rows repeat only after as many.
DISTINCT_BLOCKS = 65521


class Shape(NamedTuple):
    hidden: int
    layers: int
    vocabulary: int


SMALL = Shape(2816, 2, 4096)
HALF_A_BILLION = Shape(4096, 26, 32000)


def gguf_string(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()


def gguf_value(value: Value) -> bytes:
    if isinstance(value, list):
        return struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(gguf_string, value))
    if isinstance(value, str):
        return struct.pack("<I", 8) + gguf_string(value)
    return (struct.pack("<II", 4, value) if isinstance(value, int)
            else struct.pack("<If", 6, value))


def write_model(path: Path, size: Shape = SMALL) -> None:
    """A Llama in GGUF: Q4_0 matrices, and norms of ones."""
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokens += [f"\u2581w{n}" for n in range(len(tokens), size.vocabulary)]
    settings: dict[str, Value] = {
        "general.architecture": "llama", "tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": tokens,
        "llama.vocab_size": size.vocabulary, "llama.context_length": 2048,
        "llama.embedding_length": WIDTH, "llama.feed_forward_length": size.hidden,
        "llama.block_count": size.layers, "llama.attention.head_count": 8,
        "llama.attention.layer_norm_rms_epsilon": 1e-5}
    layer = {"attn_norm": [WIDTH], "ffn_norm": [WIDTH],
             "ffn_down": [size.hidden, WIDTH],
             **{f"ffn_{name}": [WIDTH, size.hidden] for name in ("gate", "up")},
             **{f"attn_{name}": [WIDTH, WIDTH] for name in ("q", "k", "v", "output")}}
    shapes = {**{name: [WIDTH, size.vocabulary] for name in ("token_embd", "output")},
              "output_norm": [WIDTH],
              **{f"blk.{n}.{name}": shape for n in range(size.layers)
                 for name, shape in layer.items()}}

    head = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), len(settings))
    head += b"".join(gguf_string(key) + gguf_value(value)
                     for key, value in settings.items())
    data = bytearray()
    seeded = random.Random(1)
    blocks = b"".join(struct.pack("<e", seeded.uniform(-0.01, 0.01))
                      + seeded.randbytes(16) for _ in range(DISTINCT_BLOCKS))
    for name, shape in shapes.items():
        head += gguf_string(f"{name}.weight") + struct.pack(
            f"<I{len(shape)}QIQ", len(shape), *shape, Q4_0 if shape[1:] else F32,
            len(data))
        if shape[1:]:
            count = shape[0] * shape[1] // 32
            start = 18 * seeded.randrange(DISTINCT_BLOCKS)
            data += (blocks * (2 + count // DISTINCT_BLOCKS))[start:start + 18 * count]
        else:
            data += struct.pack("<f", 1) * shape[0]
    path.write_bytes(head + bytes(-len(head) % 32) + data)


def llama_program(name: str, arch: str, flavour: str,
                  *folders: Path) -> Command:
    """The program, on its own C library and our build of ggml."""
    root = obtain(f"llama_{arch}")
    libraries = next(root.glob("usr/lib/*-linux-gnu"))
    path = [build_dir() / f"llama-{flavour}/ggml/src", libraries, libraries / "llama",
            *folders]
    return [next(libraries.glob("ld-linux*")), "--library-path",
            ":".join(map(os.fspath, path)), root / "usr/bin" / name]
