# SPDX-License-Identifier: GPL-2.0-or-later
"""Paths, progress messages and errors that all the build tools share."""

import fcntl
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[str | Path]


class Failure(Exception):
    """An error that the user can act on. Its text names cause and remedy."""


def build_dir() -> Path:
    return Path(os.environ.get("IME_BUILD_DIR", ROOT / "build")).resolve()


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def run(command: Command, problem: str | None, *, cwd: Path | None = None,
        env: Mapping[str, str] | None = None, quiet: bool = False) -> str:
    """Run a command, or fail with `problem`, or with its output alone.

    A quiet command's output is returned, and shown only if it fails.
    """
    try:
        done = subprocess.run(
            command, cwd=cwd, env={**os.environ, **(env or {})}, text=True,
            errors="replace", stdin=subprocess.DEVNULL, check=False,
            stdout=subprocess.PIPE if quiet else sys.stderr.fileno(),
            stderr=subprocess.STDOUT if quiet else None)
    except FileNotFoundError as error:
        raise Failure(f"{error.filename} is missing. Install it, or run "
                      "scripts/build, which does so on Debian.") from error
    if done.returncode:
        tail = (done.stdout or "").splitlines()[-30:]
        if problem is None:
            raise Failure("\n".join(tail))
        raise Failure("\n".join(
            [problem, f"  $ {shlex.join(map(str, command))}"]
            + [f"  {line}" for line in tail]))
    return done.stdout or ""


def write_if_changed(path: Path, content: bytes) -> None:
    """Leave an equal file alone, so that nothing is rebuilt because of it."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def stamp_is(stamp: Path, text: str) -> bool:
    return stamp.exists() and stamp.read_text() == text


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def link(name: Path, target: Path) -> None:
    if not name.is_symlink() or name.readlink() != target:
        name.unlink(missing_ok=True)
        name.symlink_to(target)


def main(function: Callable[[], int | None]) -> None:
    try:
        sys.exit(function())
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
