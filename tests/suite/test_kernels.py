# SPDX-License-Identifier: GPL-2.0-or-later
"""The host unit tests in kernels/."""

import re

import pytest
from support import BUILD, ROOT, TESTS, host_targets, run


def targets_that_agree(output):
    return set(re.findall(r"^(\w+): \d+ cases agree", output, re.MULTILINE))


@pytest.mark.parametrize("program", ["tiles-test", "tiles-test-sanitized"])
def test_tiles_on_every_target(program):
    output = run(BUILD / "tests" / program).stdout
    assert targets_that_agree(output) >= host_targets()


def test_tiles_on_an_emulated_arm_host(tmp_path):
    highway = BUILD / "deps/highway"
    run("clang-22", "--target=aarch64-linux-gnu", "-O1", "-c",
        *TESTS.glob("model/*.c"), cwd=tmp_path)
    run("clang++-22", "--target=aarch64-linux-gnu", "--ld-path=ld.lld-22", "-static",
        "-std=c++20", "-O1", "-ffp-contract=off", "-fno-strict-aliasing", "-w",
        "-DHWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_NEON)", "-I", ROOT, "-I", highway,
        ROOT / "tests/kernels/tiles_test.cc", ROOT / "target-riscv-smt/tiles/tiles.cc",
        ROOT / "simd/dispatch.cc", highway / "hwy/targets.cc",
        highway / "hwy/per_target.cc", *tmp_path.glob("*.o"),
        "-o", tmp_path / "tiles-test")
    output = run(BUILD / "bin/qemu-aarch64", tmp_path / "tiles-test").stdout
    assert targets_that_agree(output) == {"NEON_BF16", "NEON_WITHOUT_AES"}
