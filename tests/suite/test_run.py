# SPDX-License-Identifier: GPL-2.0-or-later
"""scripts/run, and the examples through it."""

import pytest
from support import ROOT, guest, run

RUN = ROOT / "scripts/run"
ECHO = """
#include <stdio.h>
int main(int argc, char **argv) {
    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\\n"
                     "vmadot v2, v4, v5" ::: "t0");
    for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
    return getchar();
}
"""


@pytest.mark.parametrize("cpu, tile", [("spacemit-a100", "8x16x8"),
                                       ("spacemit-a60", "4x8x4")])
@pytest.mark.parametrize("cflags", ["", "-O2"])
def test_readme_example(cpu, tile, cflags):
    done = run(RUN, "--cpu", cpu, ROOT / "examples/q4-matmul.c",
               env={"CFLAGS": cflags})
    assert f"{tile} tiles: 1024 of 1024 results match" in done.stdout


@pytest.mark.parametrize("name, cpu", [
    ("dot", "a60"), ("dot", "x100"), ("dot", "a100"), ("slide", "a100"),
    ("sparse", "a100"), ("scaled", "a100"), ("pack", "a100")])
@pytest.mark.parametrize("cflags", ["", "-O2"])
def test_examples(name, cpu, cflags):
    done = run(RUN, "--cpu", f"spacemit-{cpu}", ROOT / f"examples/{name}.c",
               env={"CFLAGS": cflags})
    assert done.stdout == "0 results are wrong\n"


@pytest.mark.parametrize("cflags", ["", "-O2"])
def test_one_product_on_both_architectures(cflags):
    riscv, arm = (run(RUN, "--arch", arch, ROOT / "examples/fp16-matmul.c",
                      env={"CFLAGS": cflags}).stdout
                  for arch in ("riscv64", "aarch64"))
    assert riscv == arm and arm.endswith(" 0 results are wrong\n")


@pytest.mark.parametrize("name", ["echo.c", "echo.cpp", "-a b/é $(x) 'q'.c"])
def test_passes_arguments_input_and_status(tmp_path, name):
    source = tmp_path / name
    source.parent.mkdir(exist_ok=True)
    source.write_bytes(b"\xef\xbb\xbf" + ECHO.replace("\n", "\r\n").encode())
    done = run(RUN, "--cpu=spacemit-a60", "--", name, "a b", "", "--cpu", "$x",
               cwd=tmp_path, input="*", status=ord("*"))
    assert done.stdout == "[a b][][--cpu][$x]"


@pytest.mark.parametrize("entry, leave", [("main", "ret"),
                                          ("_start", "li a7, 93\necall")])
def test_assembly(tmp_path, entry, leave):
    source = tmp_path / "code.s"
    source.write_text(f".globl {entry}\n{entry}:\nsmt.vpack.vv v2, v4, v5, 1\n"
                      f"li a0, 7\n{leave}\n")
    run(RUN, source, status=7)


def test_unoptimised_code_leaves_the_vector_registers_alone(tmp_path):
    """The specification's examples rely on an accumulator that starts as zeros."""
    (tmp_path / "fresh.c").write_text(r"""#include <stdio.h>
        int main(void) {
            puts("start");
            char a[32] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3, 2, 1, 2, 3};
            int c[32] = {0};
            __asm__ volatile("vl1r.v v2, (%0); vmadot v8, v2, v2; vs2r.v v8, (%1)"
                             :: "r"(a), "r"(c) : "memory");
            return c[0];
        }""")
    run(RUN, "--cpu", "spacemit-a60", tmp_path / "fresh.c",
        status=sum(n * n for n in range(9)))


def test_dynamic_executable(tmp_path):
    program = guest(tmp_path, ECHO, link="-pie")
    assert run(RUN, program, "x", input="\0").stdout == "[x]"


@pytest.mark.parametrize("arguments, message", [
    ([], "name a program"),
    (["--cpu"], "--cpu needs a value"),
    (["--fast", "x.c"], "unknown option --fast"),
    (["--arch", "mips", "broken.c"], "riscv64 or aarch64, not mips"),
    (["--arch", "aarch64", "--profile", "broken.c"], "RISC-V programs only"),
    (["absent.c"], "absent.c does not exist"),
    (["."], "not a file"),
    (["broken.c"], "broken.c does not compile"),
    ([ROOT / "LICENSE"], "neither an ELF executable"),
    (["--cpu", "k9", ROOT / "examples/q4-matmul.c"], "there is no CPU k9"),
])
def test_errors(tmp_path, arguments, message):
    (tmp_path / "broken.c").write_text("int main( {")
    assert message in run(RUN, *arguments, cwd=tmp_path, status=1).stderr
