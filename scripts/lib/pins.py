# SPDX-License-Identifier: GPL-2.0-or-later
"""The recorded files of each dependency, for when Debian's suites have moved on.

Debian's snapshot archive keeps every file for good, under its SHA-1.
"""

import os
from pathlib import Path

from debian import File, digest

PINS = Path(__file__).with_name("pins.txt")
HEADING = "# Written by deps.py --pin: dependency, path in the pool, SHA-256, SHA-1.\n"


def rows() -> list[list[str]]:
    return [line.split() for line in PINS.read_text().splitlines()[1:]]


def download_pinned(name: str, folder: Path) -> list[Path]:
    archive = os.environ.get("DEBIAN_SNAPSHOT") or "http://snapshot.debian.org"
    return [File(path, sha256).download(folder, [f"{archive}/file/{sha1}"])
            for owner, path, sha256, sha1 in rows() if owner == name]


def pin(name: str, files: list[File], folder: Path) -> None:
    """Each SHA-1 is that of bytes which match the signed index."""
    new = [[name, file.path, file.sha256, digest(file.download(folder), "sha1")]
           for file in files]
    kept = [row for row in rows() if row[0] != name]
    PINS.write_text(HEADING + "".join(" ".join(row) + "\n"
                                      for row in sorted(kept + new)))
