# SPDX-License-Identifier: GPL-2.0-or-later
"""scripts/run, and the examples through it."""

import pytest
from support import BUILD, ROOT, guest, run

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


@pytest.mark.parametrize("name, size", [
    ("a.c", 4), ("a.C", 1), ("a.CPP", 1), ("a.Cpp", 1), ("a.CC", 1), ("a.cxx", 1),
    ("a.c++", 1)])
def test_language_of_a_suffix(tmp_path, name, size):
    (tmp_path / name).write_text("int main(void) { return 10 + sizeof 'a'; }")
    run(RUN, tmp_path / name, status=10 + size)


@pytest.mark.parametrize("cflags, text", [
    (r"""-DTEXT='"a  b"' -I 'my headers'""", "a  b"),
    (r'-DTEXT="\"$HOME `id` *\"" -Imy\ headers', "$HOME `id` *"),
    ('-DTEXT=\\"é\\"\r\n"-Imy headers"\r', "é")])
def test_quoted_cflags(tmp_path, cflags, text):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/mine.h").write_text("#include <stdio.h>")
    (tmp_path / "a.c").write_text("#include <mine.h>\nint main(void) { puts(TEXT); }")
    assert run(RUN, "a.c", cwd=tmp_path, env={"CFLAGS": cflags}).stdout == text + "\n"


def test_unmatched_quote_in_cflags():
    assert "CFLAGS has an unmatched quote" in run(
        RUN, ROOT / "examples/dot.c", env={"CFLAGS": "-DA='b"}, status=1).stderr


@pytest.mark.parametrize("options, cflags", [([], "-DK3=0"),
                                             (["--cpu=spacemit-a60"], "")])
def test_another_run_leaves_the_binary_alone(tmp_path, options, cflags):
    (tmp_path / "a.c").write_text("""#include <stdio.h>
        #if !defined K3 && defined __riscv_zfa
        #define K3 1
        #elif !defined K3
        #define K3 0
        #endif
        int main(int argc, char **argv) { puts(argv[0]); return K3; }""")
    first = run(RUN, tmp_path / "a.c", status=1).stdout.rstrip("\n")
    run(RUN, *options, tmp_path / "a.c", env={"CFLAGS": cflags})
    run(RUN, first, status=1)


def test_both_k1_cores_have_one_march():
    a60, x60, a100 = run("bash", "-ec", """root=$1; . "$root/scripts/lib/guest.sh"
        for cpu in a60 x60,x=y a100; do march_for "spacemit-$cpu"; done""",
                         "bash", ROOT).stdout.split()
    assert a60 == x60 != a100


def read_only(*command, **options):
    return run("unshare", "--map-root-user", "--mount", "sh", "-ec",
               'for f in "$1" "$2"; do mount --bind -o ro "$f" "$f"; done; '
               'shift 2; "$@"', "sh", ROOT, BUILD, *command, **options)


def test_read_only_checkout_that_is_built(tmp_path):
    run(RUN, ROOT / "examples/dot.c")
    assert read_only(RUN, ROOT / "examples/dot.c", env={
        "XDG_CACHE_HOME": str(tmp_path)}).stdout == "0 results are wrong\n"


@pytest.mark.parametrize("command", [["run", ROOT / "examples/dot.c"], ["boot"],
                                     ["build"], ["test"], ["patches", "edit"]])
def test_read_only_checkout_that_is_not_built(command):
    error = read_only(ROOT / "scripts" / command[0], *command[1:], status=1,
                      env={"IME_BUILD_DIR": str(ROOT / "unbuilt")}).stderr
    assert error.startswith("error: cannot write to") and "IME_BUILD_DIR" in error


def test_closed_standard_error():
    assert run("sh", "-c", '"$@" 2>&-', "sh", RUN,
               ROOT / "examples/dot.c").stdout == "0 results are wrong\n"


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


def test_missing_loader(tmp_path):
    program, empty = guest(tmp_path, ECHO, link="-pie"), {"QEMU_LD_PREFIX": "/nowhere"}
    error = run(RUN, program, env=empty, status=1).stderr
    assert "loader /lib/ld-linux-riscv64-lp64d.so.1, which is not in /nowhere" in error
    run(RUN, "--qemu=-L", "--qemu=/usr/riscv64-linux-gnu", program, env=empty,
        input="\0")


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
