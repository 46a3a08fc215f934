# SPDX-License-Identifier: GPL-2.0-or-later
"""Keep a QEMU source tree equal to the release, the patches and our folders."""

import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from common import (ROOT, Failure, build_dir, link, run, say, stamp_is,
                    write_if_changed)

PATCHES = ROOT / "qemu-patches"

# Where our folders appear in QEMU's tree.
OVERLAY = {
    "target/riscv/smt": "target-riscv-smt",
    "target/riscv/vector": "target-riscv-vector",
    "target/riscv/symbols": "tools/symbols",
    "target/arm/fdot": "target-arm-fdot",
    "tests/tcg/riscv64/smt": "tests-tcg",
}


def series() -> list[Path]:
    return [PATCHES / name for name in (PATCHES / "series").read_text().split()]


def work_dir() -> Path:
    """Return the folder that QEMU is built in, which build/work leads to.

    QEMU refuses a path with a space or a colon and misquotes other signs, so
    for such a checkout the folder lives under /var/tmp.
    """
    work = build_dir() / "work"
    if re.fullmatch(r"[\w./+-]+", str(work), re.ASCII):
        work.mkdir(parents=True, exist_ok=True)
        return work
    digest = hashlib.sha256(os.fsencode(work)).hexdigest()[:12]
    plain = Path(f"/var/tmp/qemu-ime-{os.getuid()}-{digest}")
    plain.mkdir(mode=0o700, exist_ok=True)
    if plain.lstat().st_uid != os.getuid():
        raise Failure(f"{plain} belongs to another user. Have it removed, or "
                      "set IME_BUILD_DIR to a path of letters and digits.")
    link(work, plain)
    return plain


def touched_by(patch: bytes) -> set[str]:
    return {name.decode() for name in
            re.findall(rb"^(?:---|\+\+\+) [ab]/(\S+)", patch, re.MULTILINE)}


def apply_patches(release: Path, tree: Path, patches: list[Path]) -> None:
    """Patch copies of the release's files, and bring over those that differ."""
    texts = [patch.read_bytes().replace(b"\r\n", b"\n") for patch in patches]
    digest = hashlib.sha256(b"".join(texts)).hexdigest()
    stamp, ever_patched = tree / ".patches", tree / ".patched-files"
    if stamp_is(stamp, digest):
        return
    say("Applying qemu-patches/series")
    stamp.unlink(missing_ok=True)
    names = {name for text in texts for name in touched_by(text)}
    if ever_patched.exists():
        names |= set(ever_patched.read_text().split())
    ever_patched.write_text("\n".join(sorted(names)))

    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        for name in names:
            if (release / name).exists():
                write_if_changed(stage / name, (release / name).read_bytes())
        version = (release / "VERSION").read_text().strip()
        for patch, text in zip(patches, texts):
            (stage / patch.name).write_bytes(text)
            run(["patch", "-p1", "--force", "--input", patch.name],
                f"{patch} does not apply to QEMU {version}. "
                "Refresh it with scripts/patches (docs/architecture.md), or "
                "set QEMU_SOURCE to a release that it fits.",
                cwd=stage, quiet=True)
        for name in names:
            if (stage / name).exists():
                write_if_changed(tree / name, (stage / name).read_bytes())
            else:
                (tree / name).unlink(missing_ok=True)
    stamp.write_text(digest)


def prepare(release: Path, home: Path, patches: list[Path]) -> Path:
    """Bring home/src up to date. A new release empties all of `home`."""
    tree, stamp = home / "src", home / "release"
    identity = str((release / ".origin").stat().st_mtime_ns)
    if not stamp_is(stamp, identity):
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(release, tree, symlinks=True,
                        ignore=lambda folder, _: ["roms"]
                        if Path(folder) == release else [])
        stamp.write_text(identity)
    apply_patches(release, tree, patches)
    for inside, ours in OVERLAY.items():
        link(tree / inside, ROOT / ours)
    return tree
