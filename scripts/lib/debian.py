# SPDX-License-Identifier: GPL-2.0-or-later
"""Find and download files of any Debian suite, without root.

apt gets a source list and state of its own, so the machine's stay as they are.
"""

import functools
import hashlib
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from common import Failure, build_dir, run, say

APT_OPTIONS = ["-qq", "-c", str(Path(__file__).with_name("apt.conf"))]
# In the order in which they are searched for a source package.
SUITES = ["trixie", "trixie-backports", "forky", "forky-backports", "sid",
          "experimental"]


def mirror() -> str:
    """The user's choice, else the machine's if it is Debian, else Debian's own."""
    if url := os.environ.get("DEBIAN_MIRROR"):
        return url.rstrip("/")
    urls = run(
        ["apt-get", "indextargets", "--format", "$(REPO_URI)",
         "Origin: Debian", "Label: Debian"],
        "apt could not list its sources.", quiet=True).splitlines()
    # The other lines are apt's warnings.
    return next((url.rstrip("/") for url in urls if " " not in url),
                "http://deb.debian.org/debian")


def keyring() -> str:
    return (os.environ.get("DEBIAN_KEYRING")
            or "/usr/share/keyrings/debian-archive-keyring.gpg")


def digest(path: Path, algorithm: str) -> str:
    return hashlib.new(algorithm, path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class File:
    """A file in a mirror's pool."""

    path: str
    sha256: str

    def download(self, folder: Path, urls: list[str] | None = None) -> Path:
        """Take it from the first address that has the right bytes."""
        target = folder / Path(unquote(self.path)).name
        if target.exists() and digest(target, "sha256") == self.sha256:
            return target
        say(f"Downloading {target.name}")
        problems = []
        for url in [f"{mirror()}/{self.path}", *(urls or [])]:
            target.unlink(missing_ok=True)
            try:
                apt("/usr/lib/apt/apt-helper", "download-file", url, str(target),
                    f"SHA256:{self.sha256}")
                return target
            except Failure as failure:
                problems.append(str(failure))
        raise Failure("\n".join(problems))


def apt(tool: str, *args: str, cwd: Path | None = None) -> str:
    """Fail with what apt says of the cause."""
    return run([tool, *APT_OPTIONS, *args], None, cwd=cwd, quiet=True,
               env={"LC_ALL": "C.UTF-8"})


def compare_versions(a: str, b: str) -> int:
    return -1 if subprocess.call(["dpkg", "--compare-versions", a, "lt", b]) == 0 else 1


@dataclass(frozen=True)
class Suite:
    """One suite's packages for `arch`, or its sources if `arch` is 'source'."""

    name: str
    arch: str

    @property
    def state(self) -> Path:
        return build_dir() / "deps/apt" / f"{self.name}-{self.arch}"

    def apt(self, tool: str, *args: str) -> str:
        options = {
            "Dir::Etc::SourceList": str(self.state / "sources.list"),
            "Dir::State::Lists": str(self.state / "lists"),
            "Dir::Cache": str(self.state / "cache"),
        }
        if self.arch != "source":
            options |= {"APT::Architecture": self.arch,
                        "APT::Architectures": self.arch}
        return apt(tool, *(f"-o{key}={value}" for key, value in options.items()),
                   *args, cwd=self.state)

    def update(self) -> None:
        say(f"Reading the index of Debian {self.name} ({self.arch})")
        for folder in "lists/partial", "cache/archives/partial":
            (self.state / folder).mkdir(parents=True, exist_ok=True)
        kind = "deb-src" if self.arch == "source" else "deb"
        (self.state / "sources.list").write_text(
            f"{kind} [signed-by={keyring()}] {mirror()} {self.name} main\n")
        self.apt("apt-get", "update", "--error-on=any")

    def files(self, *request: str) -> list[File]:
        """What an apt-get command would download, by the signed index."""
        plan = self.apt("apt-get", "--print-uris", *request)
        found = re.findall(r"^'\S*?/(pool/\S+)' \S+ \d+ SHA256:(\w+)$", plan,
                           re.MULTILINE | re.IGNORECASE)
        if not found:
            raise Failure(f"apt found no files in Debian {self.name}.\n{plan}")
        return [File(*file) for file in found]


def find_packages(suite: Suite, names: list[str],
                  with_dependencies: bool = False) -> list[File]:
    suite.update()
    if with_dependencies:
        return suite.files("install", "--no-install-recommends", *names)
    return suite.files("download", *names)


def find_linux(suite: Suite) -> list[File]:
    suite.update()
    images = re.findall(r"^ +Depends: (linux-image\S+)$", suite.apt(
        "apt-cache", "depends", f"linux-image-{suite.arch}"), re.MULTILINE)
    return suite.files("download", *images, "busybox-static")


def find_source(package: str, series: str) -> list[File]:
    """The newest upstream tarball of a series, in the first suite that has one."""
    for name in SUITES:
        suite = Suite(name, "source")
        try:
            suite.update()
        except Failure as failure:
            say(f"Passing over Debian {name}:\n{failure}")
            continue
        offered = re.findall(r"\| +(\S+) \|",
                             suite.apt("apt-cache", "madison", package))
        if wanted := [v for v in offered if v.split(":")[-1].startswith(series)]:
            newest = max(wanted, key=functools.cmp_to_key(compare_versions))
            files = suite.files("source", "--only-source", f"{package}={newest}")
            return [f for f in files if re.search(r"\.orig\.tar\.\w+$", f.path)]
    raise Failure(f"No suite that could be read has {package} {series}x.")
