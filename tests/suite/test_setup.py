# SPDX-License-Identifier: GPL-2.0-or-later
"""The set-up: what it rebuilds, and how it fails. It uses only local mocks."""

import shutil
import sys

import pytest
from support import BUILD, ROOT, run

sys.path.insert(0, str(ROOT / "scripts/lib"))
import common  # noqa: E402
import qemu_tree  # noqa: E402

DEPS = ROOT / "scripts/lib/deps.py"


def test_second_build_changes_nothing():
    def times():
        return {file: file.stat().st_mtime_ns
                for file in [*BUILD.glob("bin/*"), BUILD / "libkernels.a"]}
    before = times()
    output = run(ROOT / "scripts/build").stderr
    assert len(before) > 3 and times() == before
    assert "Compiling" not in output and "==>" not in output


def patch(folder, name, old, new):
    (folder / f"{name}.patch").write_text(
        f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-{old}\n+{new}\n")
    return folder / f"{name}.patch"


@pytest.fixture
def trees(tmp_path):
    release = tmp_path / "release"
    release.mkdir()
    for name, text in {"VERSION": "11.1.0", "a": "a0", "b": "b0"}.items():
        (release / name).write_text(text + "\n")
    return release, shutil.copytree(release, tmp_path / "tree")


def test_a_patch_edit_touches_only_its_files(tmp_path, trees):
    release, tree = trees
    first = patch(tmp_path, "a", "a0", "a1")
    qemu_tree.apply_patches(*trees, [first, patch(tmp_path, "b", "b0", "b1")])
    untouched = (tree / "a").stat().st_mtime_ns
    qemu_tree.apply_patches(*trees, [first, patch(tmp_path, "b", "b0", "b2")])
    assert (tree / "b").read_text() == "b2\n"
    qemu_tree.apply_patches(*trees, [first])
    assert (tree / "b").read_text() == "b0\n"
    assert (tree / "a").read_text() == "a1\n"
    assert (tree / "a").stat().st_mtime_ns == untouched


def test_a_patch_that_does_not_apply(tmp_path, trees):
    patches = [patch(tmp_path, "a", "a0", "a1"), patch(tmp_path, "b", "x", "y")]
    with pytest.raises(common.Failure,
                       match="b.patch does not apply.*scripts/patches"):
        qemu_tree.apply_patches(*trees, patches)
    assert (trees[1] / "a").read_text() == "a0\n"


def obtain(tmp_path, status, **env):
    env = {"QEMU_SOURCE": "", "IME_BUILD_DIR": tmp_path / "build dir", **env}
    return run(DEPS, "qemu", status=status,
               env={key: str(value) for key, value in env.items()}).stderr


def test_failed_download_then_resume_from_a_tarball(tmp_path, trees):
    error = obtain(tmp_path, 1, DEBIAN_MIRROR=f"file:{tmp_path}/no-mirror")
    assert "Downloading qemu failed" in error and "DEBIAN_MIRROR" in error

    tarball = tmp_path / "qemu é.tar.xz"
    tarball.write_text("cut short")
    assert "not a whole tar archive" in obtain(tmp_path, 1, QEMU_SOURCE=tarball)
    assert not (tmp_path / "build dir/deps/qemu").exists()

    run("tar", "-caf", tarball, "-C", tmp_path, "release")
    obtain(tmp_path, 0, QEMU_SOURCE=tarball)
    assert (tmp_path / "build dir/deps/qemu/a").exists()
    assert obtain(tmp_path, 0, QEMU_SOURCE=tarball) == ""


def test_wrong_qemu_source(tmp_path, trees):
    assert "does not exist" in obtain(tmp_path, 1, QEMU_SOURCE=tmp_path / "no")
    (trees[0] / "VERSION").write_text("9.2.0")
    assert "source is 9.2.0" in obtain(tmp_path, 1, QEMU_SOURCE=trees[0])


def test_missing_tool(tmp_path):
    error = run(ROOT / "scripts/build", status=1, env={
        "IME_BUILD_DIR": str(tmp_path), "CXX": "no-such-compiler"}).stderr
    assert "no-such-compiler is missing. Install it" in error


def with_mock_apt(tmp_path, script, known):
    for tool, text in {
            "dpkg-query": 'case $* in *libstdc++6) echo "gcc-14 ";; *) exit 1;; esac',
            "sudo": 'exec "$@"', "apt-get": 'echo "apt-get $*"; exit 100',
            "apt-cache": f'case $2 in {known}) echo "$2 | 1";; esac'}.items():
        (tmp_path / tool).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / tool).chmod(0o755)
    return run(ROOT / "scripts" / script, status=1, env={
        "PATH": f"{tmp_path}:/usr/bin:/bin", "IME_NO_INSTALL": ""}).stderr


def test_announces_packages_and_reports_failure(tmp_path):
    error = with_mock_apt(tmp_path, "boot", known="*")
    assert error.startswith("==> Installing with apt-get: build-essential")
    assert " libstdc++-14-dev-riscv64-cross " in error
    assert "apt-get -q install" in error and "could not install" in error


def test_advice_where_apt_lacks_a_package(tmp_path):
    error = with_mock_apt(tmp_path, "build", known="*[!2]")
    assert "sources do not have clang-22 lld-22. " in error
    assert "Ubuntu" in error and "apt.llvm.org" in error
