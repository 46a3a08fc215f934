#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""What `meson install` does: make a relocatable tree. Usage: install.py BUILD"""

import os
import re
import shutil
import sys
from pathlib import Path

from common import ROOT, main, run, say

# The C and C++ run-time libraries, which every distribution has.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def copy(source: Path, folder: Path, name: str = "") -> Path:
    """Replace the file, so that a program that has it open keeps the old one."""
    target = folder / (name or source.name)
    folder.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(source, target)
    return target


def libraries_of(binary: Path) -> set[Path]:
    listing = run(["ldd", binary], f"ldd cannot read {binary}.", quiet=True)
    return {Path(path) for path in re.findall(r"=> (/.+) \(0x", listing)
            if not SYSTEM_LIBRARY.match(Path(path).name)}


def cli() -> None:
    build = Path(sys.argv[1])
    prefix = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"])
    private, docs = prefix / "lib/qemu-ime", prefix / "share/doc/qemu-ime"
    say(f"Installing into {prefix}")

    for file in [*build.glob("include/*"), *build.glob("share/*/*.*"),
                 *build.glob("lib/qemu-ime/riscv64/*")]:
        copy(file, prefix / file.parent.relative_to(build))
    for file in [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "LICENSE",
                 *ROOT.glob("docs/*"), *ROOT.glob("examples/*.c")]:
        copy(file, docs / file.parent.relative_to(ROOT))
    copy(build / "deps/highway/LICENSE-BSD3", docs / "licences", "highway")
    for file in [*build.glob("deps/firmware/usr/share/doc/*/copyright"),
                 *Path("/usr/share/doc").glob("llvm-22-dev/copyright")]:
        copy(file, docs / "licences", file.parent.name)

    linked = []
    libraries = set()
    for file in [*build.glob("bin/qemu-*"), *build.glob("lib/qemu-ime/*.so")]:
        installed = copy(file, prefix / file.parent.relative_to(build))
        run(["strip", "--strip-unneeded", installed], "strip failed.")
        if not file.name.endswith("-static"):
            linked.append(installed)
            libraries |= libraries_of(file)
    for file in linked + [copy(library, private) for library in libraries]:
        run(["patchelf", "--set-rpath",
             f"$ORIGIN/{os.path.relpath(private, file.parent)}", file],
            f"patchelf failed on {file}.")


if __name__ == "__main__":
    main(cli)
