# SPDX-License-Identifier: GPL-2.0-or-later
"""Where dependencies come from, with a signed mock of Debian on loopback."""

import functools
import hashlib
import http.server
import shutil
import sys
import threading

import pytest
from support import ROOT, run

sys.path.insert(0, str(ROOT / "scripts/lib"))
import common  # noqa: E402
import debian  # noqa: E402
import deps  # noqa: E402
import pins  # noqa: E402


class Archive:
    """A mirror in /debian and a snapshot archive in /file."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "debian"
        for name in "debian/pool", "file":
            (folder / name).mkdir(parents=True)
        (folder / "key").write_text(run("sqop", "generate-key", "mock").stdout)
        self.trust(folder / "key")

    def trust(self, key):
        (self.folder / "keyring.asc").write_text(
            run("sqop", "extract-cert", input=key.read_text()).stdout)

    def keep(self, file):
        """Return its SHA-256 and size."""
        data = file.read_bytes()
        (self.folder / "file" / hashlib.sha1(data).hexdigest()).write_bytes(data)
        return hashlib.sha256(data).hexdigest(), len(data)

    def stage(self, name, text):
        shutil.rmtree(self.folder / "stage", ignore_errors=True)
        file = self.folder / "stage" / name
        file.parent.mkdir(parents=True)
        file.write_text(text)
        return self.folder / "stage"

    def source(self, package, version):
        upstream = version.split(":")[-1].rsplit("-", 1)[0]
        tarball = self.root / f"pool/{package}_{upstream}.orig.tar.gz"
        run("tar", "-czf", tarball, "-C", self.stage("top/VERSION", upstream), "top")
        sha256, size = self.keep(tarball)
        return (f"Package: {package}\nBinary: {package}\nVersion: {version}\n"
                "Directory: pool\n"
                f"Checksums-Sha256:\n {sha256} {size} {tarball.name}\n")

    def binary(self, package, version, depends=""):
        control = (f"Package: {package}\nVersion: {version}\nArchitecture: all\n"
                   + (f"Depends: {depends}\n" if depends else ""))
        stage = self.stage(f"usr/lib/{package}", version)
        (stage / "DEBIAN").mkdir(0o755)
        (stage / "DEBIAN/control").write_text(control)
        deb = self.root / f"pool/{package}_{version.split(':')[-1]}_all.deb"
        run("dpkg-deb", "--build", stage, deb)
        sha256, size = self.keep(deb)
        return f"{control}Filename: pool/{deb.name}\nSize: {size}\nSHA256: {sha256}\n"

    def publish(self, suite, *entries):
        folder = self.root / "dists" / suite
        release = (f"Codename: {suite}\nDate: Sat, 01 Jan 2000 00:00:00 UTC\n"
                   "Architectures: riscv64\nComponents: main\nSHA256:\n")
        for index in "source/Sources", "binary-riscv64/Packages":
            file = folder / "main" / index
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("\n".join(
                entry for entry in entries
                if ("Directory:" in entry) == index.startswith("source")))
            release += " %s %d main/%s\n" % (*self.keep(file), index)
        (folder / "Release").write_text(release)
        (folder / "Release.gpg").write_text(
            run("sqop", "sign", self.folder / "key", input=release).stdout)

    def move_on(self):
        """Drop all that the mirror has, and all that was downloaded."""
        for folder in self.root, common.build_dir():
            shutil.rmtree(folder)
        (self.root / "pool").mkdir(parents=True)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    archive = Archive(tmp_path / "archive")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=archive.folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    (tmp_path / "apt.conf").write_text(
        f'Dir::Etc::Parts "{tmp_path}/none"; Dir::Etc::Main "/dev/null";\n'
        # Another distribution's settings must have no effect.
        'APT::Default-Release "noble"; APT::Update::Pre-Invoke { "false"; };\n')
    (tmp_path / "none").mkdir()
    for name, value in {
            "DEBIAN_MIRROR": f"{url}/debian/", "DEBIAN_SNAPSHOT": url, "http_proxy": "",
            "DEBIAN_KEYRING": archive.folder / "keyring.asc",
            "APT_CONFIG": tmp_path / "apt.conf",
            "IME_BUILD_DIR": tmp_path / "build, é",
            **{deps.variable(name): "" for name in deps.RECIPES}}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(pins, "PINS", tmp_path / "pins.txt")
    pins.PINS.write_text("")
    yield archive
    server.shutdown()


def qemu_version():
    return (deps.obtain("qemu") / "VERSION").read_text()


def record(name):
    pins.pin(name, deps.RECIPES[name](), deps.downloads(name))


@pytest.fixture
def pinned(archive):
    """QEMU 11.1.4 is recorded, and then Debian goes on to 11.2."""
    archive.publish("trixie", archive.source("qemu", "1:11.1.4+ds-1"))
    record("qemu")
    archive.move_on()
    archive.publish("trixie-backports", archive.source("qemu", "1:11.2.0+ds-1"))
    return archive


def test_the_newest_of_the_series_in_any_suite(pinned):
    pinned.publish("sid", *(pinned.source("qemu", version) for version in (
        "1:11.1.9+ds-1", "1:11.1.10+ds-1", "1:11.1.10~rc2+ds-1", "1:11.10.0+ds-1")))
    assert qemu_version() == "11.1.10+ds"


def test_the_snapshot_when_no_suite_has_it(pinned):
    assert qemu_version() == "11.1.4+ds"


def test_wrong_bytes_in_the_snapshot(pinned):
    for file in (pinned.folder / "file").iterdir():
        shutil.copy(next(pinned.root.glob("pool/*")), file)
    with pytest.raises(common.Failure, match="(?s)Hash Sum mismatch.*QEMU_SOURCE"):
        qemu_version()
    assert not (common.build_dir() / "deps/qemu").exists()


def test_wrong_bytes_in_the_mirror(pinned):
    pinned.publish("trixie", pinned.source("qemu", "1:11.1.5+ds-1"))
    pinned.source("qemu", "1:11.1.6+ds-1")
    (pinned.root / "pool/qemu_11.1.6+ds.orig.tar.gz").rename(
        pinned.root / "pool/qemu_11.1.5+ds.orig.tar.gz")
    assert qemu_version() == "11.1.4+ds"


def test_a_keyring_too_old_for_the_index(archive, tmp_path):
    """As on Ubuntu. The recorded file is still in the mirror's pool."""
    entry = archive.source("qemu", "1:11.1.4+ds-1")
    archive.publish("trixie", entry)
    record("qemu")
    shutil.rmtree(common.build_dir())
    archive.publish("trixie", entry, archive.source("qemu", "1:11.1.5+ds-1"))
    (tmp_path / "old").write_text(run("sqop", "generate-key", "old").stdout)
    archive.trust(tmp_path / "old")
    shutil.rmtree(archive.folder / "file")
    assert qemu_version() == "11.1.4+ds"


def contents(name):
    return {file.name: file.read_text() for file in deps.obtain(name).glob("lib/*")}


@pytest.mark.parametrize("gone", [False, True], ids=["mirror", "snapshot"])
@pytest.mark.parametrize("name, suite, offered, others", [
    ("firmware", "trixie", [("opensbi", "1.6-1"), ("ipxe-qemu", "1.21+git-1")], []),
    ("linux", "trixie", [("linux-image-6.12", "6.12-1"), ("busybox-static", "1:1-6")],
     [("linux-image-riscv64", "6.12-1", "linux-image-6.12")]),
    ("llama_riscv64", "sid", [("llama.cpp-tools", "1:0.7.0+dfsg-2", "libggml0"),
                              ("libggml0", "0.27.0-1", "libc6"), ("libc6", "2.43-7")],
     [("unrelated", "1")]),
])
def test_packages(archive, name, suite, offered, others, gone):
    archive.publish(suite, *(archive.binary(*package) for package in offered + others))
    if gone:
        record(name)
        archive.move_on()
        archive.publish(suite, archive.binary("libggml0", "0.28.0-1"),
                        archive.binary("llama.cpp-tools", "1:0.8.0+dfsg-1"))
    assert contents(name) == {package[0]: package[1] for package in offered}


def test_the_default_mirror_where_apt_has_no_debian(archive, tmp_path, monkeypatch):
    """This only asks for the address."""
    monkeypatch.delenv("DEBIAN_MIRROR")
    with (tmp_path / "apt.conf").open("a") as file:
        file.write(f'Dir::Etc::SourceList "/dev/null"; Dir::Cache "{tmp_path}";'
                   'Dir::State::status "/dev/null";'
                   f'Dir::Etc::SourceParts "{tmp_path}/none";\n'
                   '#clear APT::Default-Release;\n')
    assert debian.mirror() == "http://deb.debian.org/debian"


def test_each_dependency_is_recorded():
    assert {row[0] for row in pins.rows()} == set(deps.RECIPES)
    [qemu] = [row[1] for row in pins.rows() if row[0] == "qemu"]
    assert f"/qemu_{deps.QEMU_SERIES}" in qemu
