#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Build tests-tcg/ggml over unmodified ggml. Usage: ggml_build.py FLAVOUR"""

import sys
from pathlib import Path

from common import ROOT, build_dir, main, run, say, stamp_is
from deps import obtain

RISCV = [f"--toolchain={build_dir()}/share/qemu-ime/riscv64.cmake",
         "-DGGML_RV_ZBA=ON", "-DGGML_RV_ZVFBFWMA=OFF"]
FLAVOURS = {
    "ime": RISCV + ["-DGGML_CPU_RISCV64_SPACEMIT=ON"],
    "rvv": RISCV,
    "native": [],
}


def cmake(source: Path, objects: Path, options: list[str]) -> None:
    options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DGGML_OPENMP=OFF",
               "-DGGML_CPU_REPACK=OFF", "-DGGML_CCACHE=OFF",
               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options]
    stamp = objects / ".configured"
    if not stamp_is(stamp, repr(options)):
        say(f"Configuring {objects.name}")
        run(["cmake", "--fresh", "-S", source, "-B", objects, *options],
            "Configuring ggml failed.", quiet=True)
        stamp.write_text(repr(options))
    run(["ninja", "-C", objects], "Building ggml failed.")


def cli() -> None:
    flavour = sys.argv[1]
    cmake(ROOT / "tests-tcg/ggml", build_dir() / f"ggml-{flavour}",
          [f"-DGGML_SOURCE={obtain('ggml')}", "-DBUILD_SHARED_LIBS=OFF",
           *FLAVOURS[flavour]])


if __name__ == "__main__":
    main(cli)
