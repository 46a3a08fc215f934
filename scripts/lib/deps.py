#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Obtain third-party trees into build/deps."""

import argparse
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from common import Failure, build_dir, locked, main, run, say, stamp_is
from debian import File, Suite, find_linux, find_packages, find_source
from pins import download_pinned, pin

QEMU_SERIES = "11.1."

# A recipe finds a dependency's files in Debian's suites as they are today.
Recipe = Callable[[], list[File]]


def source(package: str, series: str) -> Recipe:
    return lambda: find_source(package, series)


def packages(*groups: tuple[str, str, str]) -> Recipe:
    """Each group is a suite, an architecture and names."""
    return lambda: [file for suite, arch, names in groups
                    for file in find_packages(Suite(suite, arch), names.split())]


def system(suite: str, arch: str, names: str) -> Recipe:
    """Packages with all that they depend on, as a tree for QEMU_LD_PREFIX."""
    return lambda: find_packages(Suite(suite, arch), names.split(),
                                 with_dependencies=True)


# After a change here, run deps.py --pin NAME.
RECIPES: dict[str, Recipe] = {
    "qemu": source("qemu", QEMU_SERIES),
    "highway": source("highway", "1.2."),
    "ggml": source("ggml", "1.1."),
    # What QEMU's build needs and Debian's tarball of it leaves out. All are
    # pure Python, so any architecture's index will do.
    "python": packages(("trixie", "amd64", "meson python3-pycotap"),
                       ("trixie-backports", "amd64", "python3-qemu-qmp=0.0.*")),
    "firmware": packages(("trixie", "riscv64", "opensbi ipxe-qemu")),
    "linux": lambda: find_linux(Suite("trixie", "riscv64")),
    # For the tests: real programs that ask about the board, and start others.
    "riscv64_programs": system("trixie", "riscv64", "cpuinfo hwloc-nox util-linux dash "
                               "coreutils python3-minimal"),
    # For the benchmarks: llama.cpp's binaries, and the ggml that they fit.
    "llama_ggml": source("ggml", "0.27."),
    **{f"llama_{arch}": system("sid", arch, "llama.cpp-tools=1:0.7.0+* libggml0=0.27.*")
       for arch in ("riscv64", "amd64", "arm64")},
}


def downloads(name: str) -> Path:
    folder = build_dir() / "deps/downloads" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def variable(name: str) -> str:
    return f"{name.upper()}_SOURCE"


def from_debian(name: str) -> list[Path]:
    folder = downloads(name)
    try:
        return [file.download(folder) for file in RECIPES[name]()]
    except Failure as failure:
        say(f"{failure}\nTaking the recorded files of {name} instead")
    try:
        if files := download_pinned(name, folder):
            return files
        problem = "None are recorded."
    except Failure as failure:
        problem = str(failure)
    raise Failure(
        f"Downloading {name} failed.\n{problem}\nCheck the network and run the command "
        "again. Or set DEBIAN_MIRROR to the URL of a Debian mirror, or "
        f"{variable(name)} to a tarball, its URL or an unpacked tree.")


def from_user(name: str, origin: str) -> list[Path]:
    path = Path(origin)
    if "://" in origin:
        path = downloads(name) / path.name
        run(["curl", "--fail", "--location", "--output", path, "--", origin],
            f"Downloading failed. Check {variable(name)} and the network, and run "
            "the command again.")
    if not path.exists():
        raise Failure(f"{variable(name)} is {origin}, which does not exist. Set "
                      "it to a tarball, its URL or an unpacked tree.")
    return [path]


def unpack(path: Path, tree: Path) -> None:
    if path.is_dir():
        shutil.copytree(path, tree, symlinks=True, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".git"))
    elif path.suffix == ".deb":
        run(["dpkg-deb", "-x", path, tree], f"Unpacking {path} failed.")
    else:
        say(f"Unpacking {path.name}")
        run(["tar", "--force-local", "--no-same-owner", "--strip-components=1",
             "-xf", path, "-C", tree],
            f"{path} is not a whole tar archive. Replace or delete it.", quiet=True)


def check_qemu_version(tree: Path) -> None:
    file = tree / "VERSION"
    version = file.read_text().strip() if file.exists() else "not QEMU"
    if not version.startswith(QEMU_SERIES):
        raise Failure(f"The patches are for QEMU {QEMU_SERIES}x, and this "
                      f"source is {version}. Correct or unset QEMU_SOURCE.")


def fill(tree: Path, files: list[Path], origin: str) -> None:
    """The tree appears whole or not at all."""
    partial = tree.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    for file in files:
        unpack(file, partial)
    # Programs name /lib and /bin, which Debian's packages leave to links.
    for folder in "lib", "bin":
        link = partial / folder
        if (partial / "usr" / folder).is_dir() and not os.path.lexists(link):
            link.symlink_to(f"usr/{folder}")
    if tree.name == "qemu":
        check_qemu_version(partial)
    (partial / ".origin").write_text(origin)
    shutil.rmtree(tree, ignore_errors=True)
    partial.rename(tree)


def obtain(name: str) -> Path:
    tree = build_dir() / "deps" / name
    origin = os.environ.get(variable(name))

    def is_there() -> bool:
        stamp = tree / ".origin"
        return stamp_is(stamp, origin) if origin else stamp.exists()

    # A build folder that has the tree may be read-only.
    if not is_there():
        with locked(tree.parent / "lock"):
            if not is_there():
                fill(tree, from_user(name, origin) if origin else from_debian(name),
                     origin or "Debian")
    return tree


def cli() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pin", action="store_true",
                        help="record today's files in pins.txt instead")
    parser.add_argument("names", nargs="+", choices=RECIPES)
    args = parser.parse_args()
    for name in args.names:
        if args.pin:
            pin(name, RECIPES[name](), downloads(name))
        else:
            obtain(name)


if __name__ == "__main__":
    main(cli)
