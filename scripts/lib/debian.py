# SPDX-License-Identifier: GPL-2.0-or-later
"""Download from other Debian suites, without root and with signatures checked.

apt gets a source list and state of its own, so the machine's stay as they are.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from common import Failure, build_dir, run, say

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
REMEDY = ("Check the network and run the command again, or set DEBIAN_MIRROR "
          "to the URL of a Debian mirror.")


def mirror() -> str:
    if url := os.environ.get("DEBIAN_MIRROR"):
        return url
    urls = run(["apt-get", "indextargets", "--format", "$(REPO_URI)",
                "Origin: Debian", "Label: Debian"],
               "apt could not list its sources.", quiet=True).split()
    if not urls:
        raise Failure("apt knows no Debian mirror. Run 'sudo apt-get update', "
                      "or set DEBIAN_MIRROR to the URL of one.")
    return urls[0]


@dataclass(frozen=True)
class Suite:
    """One suite's packages for `arch`, or its sources if `arch` is 'source'."""

    name: str
    arch: str

    @property
    def state(self) -> Path:
        return build_dir() / "deps/apt" / f"{self.name}-{self.arch}"

    def apt(self, tool: str, *args: str, cwd: Path | None = None,
            quiet: bool = True) -> str:
        options = {
            "Dir::Etc::SourceList": self.state / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": self.state / "lists",
            "Dir::State::status": "/dev/null",
            "Dir::Cache": self.state / "cache",
            "APT::Sandbox::User": "root",
            "Acquire::Languages": "none",
            "Acquire::Retries": "3",
        }
        if self.arch != "source":
            options |= {"APT::Architecture": self.arch,
                        "APT::Architectures": self.arch}
        flags = [f"-o{key}={value}" for key, value in options.items()]
        return run([tool, *flags, *args],
                   f"Downloading from Debian {self.name} failed. {REMEDY}",
                   cwd=cwd, quiet=quiet)

    def update(self) -> None:
        say(f"Reading the index of Debian {self.name} ({self.arch})")
        for folder in "lists/partial", "cache/archives/partial":
            (self.state / folder).mkdir(parents=True, exist_ok=True)
        kind = "deb-src" if self.arch == "source" else "deb"
        (self.state / "sources.list").write_text(
            f"{kind} [signed-by={KEYRING}] {mirror()} {self.name} main\n")
        self.apt("apt-get", "update", "--error-on=any")


def depended_on(suite: Suite, package: str) -> list[str]:
    suite.update()
    return re.findall(r"^ +Depends: (\S+)$",
                      suite.apt("apt-cache", "depends", package), re.MULTILINE)


def download_source(suite_name: str, package: str, version: str,
                    into: Path) -> Path:
    """Get the newest upstream tarball whose version starts with `version`."""
    suite = Suite(suite_name, "source")
    suite.update()
    offered = re.findall(r"^Version: (\S+)$",
                         suite.apt("apt-cache", "showsrc", "--only-source",
                                   package), re.MULTILINE)
    wanted = [v for v in offered if v.split(":")[-1].startswith(version)]
    if not wanted:
        raise Failure(
            f"Debian {suite_name} no longer has {package} {version}x; it has "
            f"{', '.join(offered)}. Set {package.upper()}_SOURCE to a release "
            "tarball, its URL or an unpacked tree.")
    newest = max(wanted, key=lambda v: [int(n) for n in re.findall(r"\d+", v)])
    say(f"Downloading {package} {newest}")
    suite.apt("apt-get", "source", "--download-only", "--tar-only", "--only-source",
              f"{package}={newest}", cwd=into, quiet=False)
    upstream = newest.split(":")[-1].rsplit("-", 1)[0]
    return next(into.glob(f"{package}_{upstream}.orig.tar.?z"))


def unpack_packages(suite: Suite, packages: list[str], downloads: Path,
                    into: Path, *, with_dependencies: bool = False) -> None:
    suite.update()
    if with_dependencies:
        plan = suite.apt("apt-get", "install", "--simulate",
                         "--no-install-recommends", *packages)
        packages = re.findall(r"^Inst (\S+)", plan, re.MULTILINE)
    say(f"Downloading {' '.join(packages)}")
    suite.apt("apt-get", "download", *packages, cwd=downloads, quiet=False)
    for package in packages:
        deb = max(downloads.glob(f"{package}_*.deb"), key=os.path.getmtime)
        run(["dpkg-deb", "-x", deb, into],
            f"{deb} is damaged. Delete it and run the command again.")
