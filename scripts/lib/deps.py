#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Obtain third-party trees into build/deps. Usage: deps.py NAME..."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from common import Failure, build_dir, locked, main, run, say, stamp_is
from debian import Suite, depended_on, download_source, unpack_packages

QEMU_SERIES = "11.1."

# A recipe fills a tree (its second argument) by way of a download folder.
Recipe = Callable[[Path, Path], None]


def unpack_tarball(tarball: Path, tree: Path) -> None:
    say(f"Unpacking {tarball.name}")
    run(["tar", "--force-local", "--no-same-owner", "--strip-components=1",
         "-xf", tarball, "-C", tree],
        f"{tarball} is not a whole tar archive. Replace or delete it.",
        quiet=True)


def source(suite: str, package: str, version: str) -> Recipe:
    return lambda downloads, tree: unpack_tarball(
        download_source(suite, package, version, downloads), tree)


def packages(*groups: tuple[str, str, list[str]],
             with_dependencies: bool = False) -> Recipe:
    def recipe(downloads: Path, tree: Path) -> None:
        for suite, arch, names in groups:
            unpack_packages(Suite(suite, arch), names, downloads, tree,
                            with_dependencies=with_dependencies)
    return recipe


def linux(downloads: Path, tree: Path) -> None:
    suite = Suite("trixie", "riscv64")
    images = [name for name in depended_on(suite, "linux-image-riscv64")
              if name.startswith("linux-image")]
    unpack_packages(suite, [*images, "busybox-static"], downloads, tree)


def user_source(variable: str, origin: str) -> Recipe:
    def recipe(downloads: Path, tree: Path) -> None:
        path = Path(origin)
        if "://" in origin:
            path = downloads / path.name
            run(["curl", "--fail", "--location", "--output", path, "--",
                 origin], f"Downloading failed. Check {variable} and the "
                "network, and run the command again.")
        if path.is_dir():
            shutil.copytree(path, tree, symlinks=True, dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns(".git"))
        elif path.is_file():
            unpack_tarball(path, tree)
        else:
            raise Failure(f"{variable} is {origin}, which does not exist. Set "
                          "it to a tarball, its URL or an unpacked tree.")
    return recipe


RECIPES: dict[str, Recipe] = {
    "qemu": source("trixie-backports", "qemu", QEMU_SERIES),
    "highway": source("trixie", "highway", "1."),
    "ggml": source("trixie-backports", "ggml", "1."),
    # What QEMU's build needs and Debian's tarball of it leaves out. All are
    # pure Python, so any architecture's index will do.
    "python": packages(("trixie", "amd64", ["meson", "python3-pycotap"]),
                       ("trixie-backports", "amd64", ["python3-qemu-qmp"])),
    "firmware": packages(("trixie", "riscv64", ["opensbi", "ipxe-qemu"])),
    "linux": linux,
    # For the benchmarks: llama.cpp's binaries, and the ggml that they fit.
    "llama_ggml": source("sid", "ggml", ""),
    **{f"llama_{arch}": packages(("sid", arch, ["llama.cpp-tools"]),
                                 with_dependencies=True)
       for arch in ("riscv64", "amd64", "arm64")},
}


def check_qemu_version(tree: Path) -> None:
    file = tree / "VERSION"
    version = file.read_text().strip() if file.exists() else "not QEMU"
    if not version.startswith(QEMU_SERIES):
        raise Failure(f"The patches are for QEMU {QEMU_SERIES}x, and this "
                      f"source is {version}. Correct or unset QEMU_SOURCE.")


def fetch(tree: Path, recipe: Recipe, origin: str) -> None:
    """The tree appears whole or not at all."""
    downloads = tree.parent / "downloads" / tree.name
    partial = tree.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    for folder in downloads, partial:
        folder.mkdir(parents=True, exist_ok=True)
    recipe(downloads, partial)
    if tree.name == "qemu":
        check_qemu_version(partial)
    (partial / ".origin").write_text(origin)
    shutil.rmtree(tree, ignore_errors=True)
    partial.rename(tree)


def obtain(name: str) -> Path:
    tree = build_dir() / "deps" / name
    variable = f"{name.upper()}_SOURCE"
    origin = os.environ.get(variable)
    with locked(tree.parent / "lock"):
        if origin and not stamp_is(tree / ".origin", origin):
            fetch(tree, user_source(variable, origin), origin)
        elif not (tree / ".origin").exists():
            fetch(tree, RECIPES[name], "Debian")
    return tree


def cli() -> None:
    for name in sys.argv[1:]:
        obtain(name)


if __name__ == "__main__":
    main(cli)
