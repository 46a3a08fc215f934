#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Build unmodified ggml. Usage: ggml_build.py ggml|llama FLAVOUR

ggml   tests/ggml's program, in build/ggml-FLAVOUR
llama  shared libraries for Debian's llama.cpp, in build/llama-FLAVOUR
"""

import sys
from pathlib import Path

from common import ROOT, build_dir, main, run, say, stamp_is
from deps import obtain

RISCV = [f"--toolchain={build_dir()}/share/qemu-ime/riscv64.cmake",
         "-DGGML_RV_ZBA=ON", "-DGGML_RV_ZVFBFWMA=OFF"]
FLAVOURS: dict[str, list[str]] = {
    "ime": RISCV + ["-DGGML_CPU_RISCV64_SPACEMIT=ON"],
    "rvv": RISCV,
    "native": [],
}


def cmake(objects: Path, options: list[str], target: str) -> None:
    options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DGGML_OPENMP=OFF",
               "-DGGML_CPU_REPACK=OFF", "-DGGML_CCACHE=OFF",
               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options]
    stamp = objects / ".configured"
    if not stamp_is(stamp, repr(options)):
        say(f"Configuring {objects.name}")
        run(["cmake", "--fresh", "-S", ROOT / "tests/ggml", "-B", objects,
             *options], "Configuring ggml failed.", quiet=True)
        stamp.write_text(repr(options))
    run(["ninja", "-C", objects, target], "Building ggml failed.")


def cli() -> None:
    use, flavour = sys.argv[1:]
    shared = use == "llama"
    cmake(build_dir() / f"{use}-{flavour}",
          [f"-DGGML_SOURCE={obtain('llama_ggml' if shared else 'ggml')}",
           f"-DBUILD_SHARED_LIBS={'ON' if shared else 'OFF'}", *FLAVOURS[flavour]],
          "ggml" if shared else "ggml-products")


if __name__ == "__main__":
    main(cli)
