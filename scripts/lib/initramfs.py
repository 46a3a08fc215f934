# SPDX-License-Identifier: GPL-2.0-or-later
"""Make the root file system of scripts/boot: busybox, drivers and init.sh."""

import lzma
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import ROOT

DRIVERS = ["virtio_mmio", "virtio_console", "virtio_blk", "virtio_net",
           "9pnet_virtio", "9p"]


def add_modules(linux: Path, into: Path) -> None:
    """Unpack the drivers and what they need, numbered in loading order."""
    modules = next(linux.glob("usr/lib/modules/*"))
    files = {file.name.split(".")[0].replace("-", "_"): file
             for file in modules.rglob("*.ko.xz")}
    # Whatever has no file is built into the kernel.

    def add(name: str) -> None:
        if file := files.pop(name.replace("-", "_"), None):
            code = lzma.decompress(file.read_bytes())
            for needs in re.findall(rb"\0depends=([^\0]+)", code):
                for need in needs.decode().split(","):
                    add(need)
            number = len(list(into.iterdir()))
            (into / f"{number:02}-{name}.ko").write_bytes(code)

    into.mkdir()
    for driver in DRIVERS:
        add(driver)


def fill(root: Path, linux: Path, files: dict[str, bytes]) -> None:
    (root / "bin").mkdir()
    shutil.copy(linux / "usr/bin/busybox", root / "bin")
    add_modules(linux, root / "modules")
    (root / "init").write_text((ROOT / "scripts/lib/init.sh").read_text())
    (root / "init").chmod(0o755)
    for name, content in files.items():
        (root / name).write_bytes(content)


def write_initramfs(linux: Path, files: dict[str, bytes], archive: Path) -> None:
    """`files` go into the root folder, for init.sh to read."""
    with tempfile.TemporaryDirectory() as root, archive.open("wb") as output:
        fill(Path(root), linux, files)
        names = "\n".join(str(path.relative_to(root))
                          for path in sorted(Path(root).rglob("*")))
        subprocess.run(["cpio", "--create", "--format=newc", "--owner=0:0", "--quiet"],
                       input=names.encode(), stdout=output, cwd=root, check=True)
