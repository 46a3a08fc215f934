# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama.cpp and a small model for it, for a test and a benchmark."""

import os
import random
import struct
from pathlib import Path

from common import Command, build_dir
from deps import obtain

WIDTH, HIDDEN, LAYERS, VOCABULARY = 1024, 2816, 2, 4096
F32, Q4_0 = 0, 2
Value = str | int | float | list[str]


def gguf_string(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()


def gguf_value(value: Value) -> bytes:
    if isinstance(value, list):
        return struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(gguf_string, value))
    if isinstance(value, str):
        return struct.pack("<I", 8) + gguf_string(value)
    return (struct.pack("<II", 4, value) if isinstance(value, int)
            else struct.pack("<If", 6, value))


def write_model(path: Path) -> None:
    """A Llama in GGUF: Q4_0 matrices, and norms of ones."""
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokens += [f"\u2581w{n}" for n in range(len(tokens), VOCABULARY)]
    settings: dict[str, Value] = {
        "general.architecture": "llama", "tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": tokens,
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


def llama_program(name: str, arch: str, flavour: str,
                  *folders: Path) -> Command:
    """The program, on its own C library and our build of ggml."""
    root = obtain(f"llama_{arch}")
    libraries = next(root.glob("usr/lib/*-linux-gnu"))
    path = [build_dir() / f"llama-{flavour}/ggml/src", libraries, libraries / "llama",
            *folders]
    return [next(libraries.glob("ld-linux*")), "--library-path",
            ":".join(map(os.fspath, path)), root / "usr/bin" / name]
