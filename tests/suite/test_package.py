# SPDX-License-Identifier: GPL-2.0-or-later
"""The archive and a fresh clone, as a new user meets them."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest
from support import BUILD, ROOT, guest, run
from test_ggml import PRODUCTS

CMAKE_PROJECT = """cmake_minimum_required(VERSION 3.20)
project(kernels C)
enable_testing()
add_executable(matmul q4-matmul.c)
target_link_libraries(matmul m)
add_test(NAME matmul COMMAND matmul)
"""
MESON_PROJECT = """project('kernels', 'c')
test('matmul', executable('matmul', 'q4-matmul.c', link_args: '-lm'))
"""


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    return sorted(run(ROOT / "scripts/package", folder).stdout.splitlines(),
                  key=lambda name: "source" in name)


@pytest.fixture(scope="module")
def tree(archives, tmp_path_factory):
    folder = tmp_path_factory.mktemp("else where é")
    run("tar", "-xf", archives[0], "-C", folder)
    [tree] = folder.iterdir()
    return tree


def without_checkout(*command, **options):
    """Run a command in a mount namespace where our folders are empty."""
    return run("unshare", "--map-root-user", "--mount", "sh", "-ec",
               'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; shift 2; "$@"',
               "sh", BUILD, ROOT, *command, **options)


def project(tree, folder, name, text):
    (folder / name).write_text(text)
    shutil.copy(tree / "share/doc/qemu-ime/examples/q4-matmul.c", folder)


@pytest.mark.parametrize("cpu, tile", [("spacemit-a100", "8x16x8"),
                                       ("spacemit-a60", "4x8x4")])
def test_cmake_project(tree, tmp_path, cpu, tile):
    project(tree, tmp_path, "CMakeLists.txt", CMAKE_PROJECT)
    without_checkout("cmake", "-B", "out", f"-DIME_CPU={cpu}", "--toolchain",
                     tree / "share/qemu-ime/riscv64.cmake", cwd=tmp_path)
    without_checkout("cmake", "--build", "out", cwd=tmp_path)
    done = without_checkout("ctest", "--test-dir", "out", "-V", cwd=tmp_path)
    assert f"{tile} tiles: 1024 of 1024" in done.stdout


def test_toolchain_files_have_the_march_of_scripts_run(tree, tmp_path):
    (tmp_path / "empty.c").write_text("int main(void) {}")
    command = run(ROOT / "scripts/run", "--cpu=spacemit-a60", tmp_path / "empty.c",
                  env={"CFLAGS": "-v -grecord-command-line"}).stderr
    march = re.search(r"-march=(\w+)", command)[1]
    for name in "riscv64.cmake", "riscv64.meson.ini":
        text = (tree / "share/qemu-ime" / name).read_text()
        assert re.findall(r"rv64\w+", text) == [march]


def test_meson_project(tree, tmp_path):
    project(tree, tmp_path, "meson.build", MESON_PROJECT)
    run(ROOT / "scripts/lib/deps.py", "python")
    shutil.copytree(BUILD / "deps/python/usr/lib/python3/dist-packages/mesonbuild",
                    tmp_path / "mesonbuild")
    meson = ["/usr/bin/python3", "-m", "mesonbuild.mesonmain"]
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path)}}
    without_checkout(*meson, "setup", "out", "--cross-file",
                     tree / "share/qemu-ime/riscv64.meson.ini", **options)
    done = without_checkout(*meson, "test", "-C", "out", "-v", **options)
    assert "8x16x8 tiles: 1024 of 1024" in done.stdout


def test_needs_only_the_c_and_cxx_libraries(tree):
    files = [file for file in [*tree.glob("bin/*"), *tree.glob("lib/qemu-ime/*.so*")]
             if not file.name.endswith("static")]
    outside = {Path(path).name
               for path in re.findall(r"=> (.*?)(?: \(0x.*)?$",
                                      run("ldd", *files).stdout, re.MULTILINE)
               if not path.startswith(str(tree))}
    assert outside == {"libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1"}


def test_static_emulator_in_an_empty_root(tree, tmp_path):
    shutil.copy(tree / "bin/qemu-riscv64-static", tmp_path)
    guest(tmp_path, 'int main(void) { __asm__("vfwmadot v2, v4, v5"); return 7; }')
    run("unshare", "--map-root-user", "--root", tmp_path, "/qemu-riscv64-static",
        "/guest", env={"QEMU_CPU": "spacemit-a100"}, status=7)


def test_the_tcm_library(tree, tmp_path):
    shutil.copy(PRODUCTS, tmp_path)
    *_, changed = without_checkout(
        tree / "bin/qemu-riscv64", "-cpu", "spacemit-x60", "-E",
        f"LD_LIBRARY_PATH={tree}/lib/qemu-ime/riscv64", PRODUCTS.name, "check",
        "q4_0", "256", "512", "4", cwd=tmp_path).stdout.split()
    assert int(changed) > 256


def test_plugin_gdb_script_and_firmware(tree, tmp_path):
    program = guest(tmp_path, 'int main(void) { __asm__("vfwmadot v2, v4, v5"); }')
    assert "smt.vfwmadot: 1" in without_checkout(
        tree / "bin/qemu-riscv64", "-cpu", "spacemit-a100", "-plugin",
        tree / "lib/qemu-ime/libprofile.so", program, cwd=tmp_path).stderr
    assert "smt.vfwmadot" in without_checkout(
        "gdb-multiarch", "-batch", "-x", tree / "share/qemu-ime/ime_gdb.py",
        "-ex", "disassemble main", program, cwd=tmp_path).stdout
    assert "opensbi-riscv64" in without_checkout(
        tree / "bin/qemu-system-riscv64", "-M", "virt", "-display", "none", "-S",
        "-device", "virtio-net-pci", "-monitor", "stdio", input="info roms\nquit\n",
        cwd=tmp_path).stdout


def test_source_and_notices(archives, tree):
    with tarfile.open(archives[1]) as source:
        names = {name.partition("/")[2] for name in source.getnames()}
    assert names >= {"meson.build", "qemu-patches/series", "build/deps/qemu/.origin",
                     "build/deps/qemu/configure", "build/deps/highway/hwy/highway.h"}
    assert {file.name.removesuffix("t64")
            for file in tree.glob("share/doc/qemu-ime/licences/*")} >= {
        "highway", "libglib2.0-0", "libslirp0", "opensbi"}


def test_readme_command_in_a_clone(tmp_path):
    clone = tmp_path / "my checkout"
    run("git", "clone", ROOT.as_uri(), clone)
    # For the day when only the snapshot archive, which no test may use, has them.
    shutil.copytree(BUILD / "deps/downloads", clone / "build/deps/downloads")
    command = re.search(r"^```sh\n(.*)", (clone / "README.md").read_text(),
                        re.MULTILINE)[1]
    try:
        done = run("env", "-u", "IME_BUILD_DIR", "sh", "-c", command, cwd=clone,
                   timeout=1200)
    finally:
        shutil.rmtree((clone / "build/work").resolve(), ignore_errors=True)
    assert done.stdout.endswith("1024 of 1024 results match plain C\n")


def test_hot_loops_are_compiled(tree, tmp_path):
    program = guest(tmp_path, "int main(void) { for (volatile int i = 9; i; i--); }")
    assert "riscv_hot_loop_compiled" in without_checkout(
        tree / "bin/qemu-riscv64", "-cpu", "spacemit-a60,hot-loops=eager", "-d",
        "trace:riscv_hot_loop_compiled", program, cwd=tmp_path).stderr
