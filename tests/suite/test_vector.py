# SPDX-License-Identifier: GPL-2.0-or-later
"""The fast vector path: that it runs, and that nothing shows that it did."""

import functools
import itertools
import re
import struct

import pytest
from support import BUILD, QEMU, TESTS, guest, host_targets, run

STOCK = BUILD / "stock/qemu-riscv64"
ONES = "rvv_ta_all_1s=on,rvv_ma_all_1s=on"
CRYPTO = "zvbc=on,zvkg=on,zvkned=on,zvknhb=on,zvksed=on,zvksh=on"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    """Builds one of QEMU's own test plugins."""
    folder, source = tmp_path_factory.mktemp("plugins"), BUILD / "deps/qemu"

    @functools.cache
    def build(name):
        run("cc", "-shared", "-fPIC", "-O1", "-I", source / "include/plugins",
            "-I", BUILD / "work/ours/ime", "-I", source / "include",
            *run("pkgconf", "--cflags", "glib-2.0").stdout.split(),
            source / f"tests/tcg/plugins/{name}.c", "-o", folder / name)
        return folder / name
    return build


@pytest.fixture
def random_rvv(program):
    def outputs(cpu, count, *options, emulator=QEMU, mode=(), first=100000, **env):
        cpu += ",warm-up=off" if emulator == QEMU else ""
        return run(emulator, "-cpu", cpu, *options, program("smt-random-rvv"), first,
                   count, *mode, env=env)
    return outputs


@pytest.mark.parametrize("cpu, ours_only", [
    ("max", ""), ("max,vlen=256", ""), (f"max,vlen=512,{ONES}", ""),
    ("max,vlen=1024", ",xsmtvdotii=off")])
def test_random_programs_as_on_stock_qemu(random_rvv, cpu, ours_only):
    """Unchained, since stock QEMU can chain to a block that is for another vl."""
    assert (random_rvv(cpu + ours_only, 1500, mode=["stock"]).stdout.splitlines()
            == random_rvv(cpu, 1500, "-d", "nochain", emulator=STOCK,
                          mode=["stock"]).stdout.splitlines())


@pytest.mark.parametrize("vlen", [128, 1024])
def test_random_programs_on_every_host_target(random_rvv, vlen):
    expected = random_rvv(f"max,vlen={vlen},fast-vector=off", 2000).stdout
    for target in host_targets():
        assert random_rvv(f"max,vlen={vlen}", 2000,
                          IME_HOST_SIMD=target).stdout == expected, target


@pytest.mark.parametrize("name", ["smt-race-stores", "smt-race-faults"])
@pytest.mark.parametrize("target", sorted(host_targets() - {"SSE2"}))
def test_races_on_every_host_target(program, name, target):
    run(QEMU, "-cpu", "max,vlen=512,warm-up=off", program(name),
        env={"IME_HOST_SIMD": target})


def test_one_instruction_a_block(random_rvv):
    assert (random_rvv("spacemit-a60", 500, "-one-insn-per-tb").stdout
            == random_rvv("spacemit-a60,fast-vector=off", 500).stdout)


def test_a_block_that_starts_at_vstart_4_under_two_lengths(tmp_path):
    """Stock QEMU chains such a block to one that is for another vl."""
    chained = guest(tmp_path, """
        __attribute__((noinline)) int last_after_adding(long vl) {
            int last;
            __asm__ volatile("vsetivli zero, 16, e8, m1, tu, ma; vmv.v.i v2, 0;"
                             "vsetvli zero, %1, e8, m1, tu, ma; csrwi vstart, 4;"
                             "vadd.vi v1, v1, 1; j 1f; 1: vadd.vi v2, v2, 1;"
                             "vsetivli zero, 16, e8, m1, tu, ma;"
                             "vslidedown.vi v2, v2, 15; vmv.x.s %0, v2"
                             : "=r"(last) : "r"(vl));
            return last;
        }
        int main(void) {
            return last_after_adding(16) + last_after_adding(16)
                   + 4 * last_after_adding(8);
        }""")
    for on in "on", "off":
        run(QEMU, "-cpu", f"max,warm-up=off,fast-vector={on}", chained, status=2)


def test_plugins_see_the_same_memory_accesses(random_rvv, plugin):
    watched = ["-d", "plugin", "-plugin", f"{plugin('mem')},callback=on"]
    fast, helpers = (random_rvv(f"max,vlen=256,fast-vector={on}", 200, *watched)
                     for on in ("on", "off"))
    assert "mem accesses: " in fast.stderr
    assert (fast.stdout, fast.stderr) == (helpers.stdout, helpers.stderr)


def test_a_plugin_changes_no_result(random_rvv, plugin):
    """Not past a file's end, where QEMU's slow load may align the address."""
    assert (random_rvv("max,vlen=256", 200, mode=["stock"]).stdout
            == random_rvv("max,vlen=256", 200, "-plugin",
                          f"{plugin('mem')},callback=on", mode=["stock"]).stdout)


def test_a_plugin_does_not_trim_loads(program, plugin):
    run(QEMU, "-cpu", "spacemit-a60,warm-up=off", "-plugin",
        f"{plugin('mem')},callback=on", program("smt-first-only"))


@pytest.mark.parametrize("cpu", ["spacemit-a100,warm-up=off",
                                 "spacemit-a100,fast-vector=off"])
@pytest.mark.parametrize("name, options", [
    ("mem", ",callback=on,print-accesses=off"), ("inline", ""), ("profile", "")])
def test_no_instruction_overflows_a_block(program, plugin, cpu, name, options):
    profiler = BUILD / "lib/qemu-ime/libprofile.so"
    library = profiler if name == "profile" else plugin(name)
    words = run(QEMU, "-cpu", cpu, "-plugin", f"{library}{options}",
                program("smt-every-opcode")).stdout.split()
    assert "vs8r.v" in mnemonics(words[1:])


def mnemonics(words):
    return run(BUILD / "tests/kernels/describe", input="\n".join(words)).stdout.split()


def llvm_mnemonics(folder, words):
    (folder / "words").write_bytes(struct.pack(f"<{len(words)}I", *words))
    (folder / "words.s").write_text('.incbin "words"')
    run("clang-22", "--target=riscv64", "-c", "words.s", cwd=folder)
    run("llvm-objcopy-22", "--strip-all", "--keep-section=.text", "words.o", cwd=folder)
    listing = run("llvm-objdump-22", "-d", "-M", "no-aliases", "--no-show-raw-insn",
                  "--mattr=+v,+zvbb,+zvbc,+zvfbfwma,+zvkg,+zvkned,+zvknhb,+zvksed,"
                  "+zvksh,+d,+zfh", "words.o", cwd=folder).stdout
    return re.findall(r"^ *[0-9a-f]+:\s+(\S+)", listing, re.MULTILINE)


def sweep():
    """Every value of the fields that can be part of an opcode."""
    return [top << 25 | vs2 << 20 | vs1 << 15 | funct3 << 12 | 8 << 7 | major
            for top, funct3 in itertools.product(range(128), range(8))
            for major, vs2, vs1 in [
                *itertools.product([0x57, 0x77], [0, 16], range(32)),
                *itertools.product([0x07, 0x27], range(32), [10])]]


def test_the_description_agrees_with_llvm(tmp_path):
    words = sweep()
    assert mnemonics([f"{word:x}" for word in words]) == [
        name if name.startswith("v") else "-"
        for name in llvm_mnemonics(tmp_path, words)]


# What docs/performance.md lists as having no kernel.
SLOW = re.compile(r"vsha2|vsm[34]")


@pytest.mark.parametrize("cpu", ["max,vlen=128", "max,vlen=256",
                                 f"max,vlen=1024,{ONES}"])
def test_every_opcode_takes_the_fast_path(program, cpu):
    done = run(QEMU, "-cpu", f"{cpu},{CRYPTO}", "-d", "trace:riscv_vector_slow_path",
               program("smt-every-opcode"))
    address, *words = done.stdout.split()
    slow = set(re.findall(rf"riscv_vector_slow_path {address} (\S+)", done.stderr))
    ran = set(mnemonics(words))
    every = set(mnemonics([f"{word:x}" for word in sweep()]))
    assert every - ran <= {"-", "vsetvl", "vsetvli", "vsetivli"}
    assert slow == set(filter(SLOW.match, every))


@pytest.mark.parametrize("vlen", [128, 512])
def test_special_values_as_on_stock_qemu(tmp_path, vlen):
    source = TESTS / "user/smt-special-values.c"
    cpu, special = f"max,vlen={vlen}", guest(tmp_path, source, "-march=rv64gcv_zfh")
    expected = run(STOCK, "-cpu", cpu, special).stdout.splitlines()
    assert len(expected) > 60
    for target in host_targets():
        done = run(QEMU, "-cpu", f"{cpu},warm-up=off", special,
                   env={"IME_HOST_SIMD": target})
        assert done.stdout.splitlines() == expected, target


@pytest.mark.parametrize("sew", [16, 32, 64])
def test_quiet_nans_and_saturation_take_the_fast_path(tmp_path, sew):
    """All ones are a quiet NaN. Only the first conversion has a flag to raise."""
    forms = [f"{name}.vv v2, v4, v6" for name in (
        "vfadd", "vfmul", "vfdiv", "vfmacc", "vfnmsub", "vfmin", "vfmax", "vmfeq")]
    forms += ["vfredosum.vs v2, v4, v6", "vfredmax.vs v2, v4, v6", "vfrec7.v v2, v4"]
    forms += ["vfsqrt.v v2, v4", "vfcvt.x.f.v v2, v4", "vfcvt.xu.f.v v2, v4"]
    nans = guest(tmp_path, f"""int main(void) {{ __asm__ volatile(
        "vsetvli t0, zero, e{sew}, m1, ta, ma; vmv.v.i v4, -1; vmv.v.i v6, 0;"
        "fsflagsi 0; {';'.join(forms)}" ::: "t0"); }}""", "-march=rv64gcv_zfh")
    log = run(QEMU, "-cpu", "spacemit-a100", "-d", "trace:riscv_vector_slow_path", nans)
    assert re.findall(r"slow_path \S+ (\S+)", log.stderr) == ["vfcvt.x.f.v"]


def test_scalar_floating_point_takes_the_fast_path(tmp_path):
    forms = [f"{name}.{to} fa0, {', '.join([f'fa{n}'] * count)}"
             for n, to in enumerate("hsd", 1)
             for count, names in [(1, ["fsqrt"]), (2, ["fadd", "fsub", "fmul", "fdiv"]),
                                  (2, ["fmin", "fmax"]),
                                  (3, ["fmadd", "fmsub", "fnmadd", "fnmsub"])]
             for name in names]
    forms += [f"fcvt.{to}.{source} fa0, t0" for to in "sd"
              for source in ("w", "wu", "l", "lu")]
    forms += ["fcvt.h.w fa0, t0", "fcvt.h.wu fa0, t0", "fcvt.h.s fa0, fa2",
              "fcvt.s.h fa0, fa1", "fcvt.s.d fa0, fa3", "fcvt.d.s fa0, fa2"]
    forms += [f"{name}.s t1, fa2, fa2" for name in ("feq", "flt", "fle")]
    forms += [f"fcvt.{to}.d t1, fa3, rtz" for to in ("w", "wu", "l", "lu")]
    forms += [f"fdiv.s fa0, fa2, fa2, {mode}" for mode in ("rtz", "rdn", "rup", "rmm")]
    scalar = guest(tmp_path, f"""int main(void) {{ __asm__ volatile(
        "fsflagsi 1; li t0, 3; fcvt.h.w fa1, t0; fcvt.s.w fa2, t0; fcvt.d.w fa3, t0;"
        "{';'.join(forms)}; fcvt.d.h fa0, fa1" ::: "t0", "t1"); }}""",
                   "-march=rv64gcv_zfh")
    log = run(QEMU, "-cpu", "spacemit-a60", "-d", "trace:riscv_vector_slow_path",
              scalar)
    assert re.findall(r"slow_path \S+ (\S+)", log.stderr) == ["fcvt.d.h"]


@pytest.mark.parametrize("mode", range(1, 5))
def test_other_rounding_modes_take_the_fast_path(tmp_path, mode):
    forms = [f"vsetvli t0, zero, e{sew}, m1, ta, ma; vid.v v4; vadd.vi v4, v4, 3;"
             "vfcvt.f.x.v v4, v4; vfsqrt.v v6, v4; vfdiv.vv v2, v4, v6;"
             "vfadd.vv v2, v2, v6; vfmul.vv v2, v2, v6; vfmacc.vv v2, v4, v6"
             for sew in (16, 32, 64)]
    rounds = guest(tmp_path, f"""int main(void) {{ __asm__ volatile(
        "fsflagsi 1; fsrmi {mode}; {';'.join(forms)}" ::: "t0"); }}""")
    assert run(QEMU, "-cpu", "spacemit-a100", "-d", "trace:riscv_vector_slow_path",
               rounds).stderr == ""


@pytest.mark.parametrize("turns, is_fast", [(1, False), (1000, True)])
def test_a_block_is_translated_again_once_warm(tmp_path, turns, is_fast):
    loop = guest(tmp_path, f"""int main(void) {{ for (int i = 0; i < {turns}; i++)
        __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma; vdiv.vv v1, v2, v3"
                         ::: "t0"); }}""")
    ops = run(QEMU, "-cpu", "spacemit-a60", "-d", "op", loop).stderr
    # The log has no names for our functions. A kernel has a result and six inputs.
    kernel = re.search(r"call plugin\(\w+\),\$0x1,\$1(,[\w$]+){7}\n", ops)
    assert "call vdiv_vv_b" in ops and bool(kernel) == is_fast
