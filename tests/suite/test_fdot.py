# SPDX-License-Identifier: GPL-2.0-or-later
"""SME's FDOT in qemu-aarch64, against the exact model in fdot/."""

import re

import pytest
from support import ARM_FLAGS, BUILD, ROOT, TESTS, host_targets, run


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    program = tmp_path_factory.mktemp("fdot") / "fdot"
    run("clang-22", *ARM_FLAGS, "--ld-path=ld.lld-22", "-O2", "-static", "-I", TESTS,
        *TESTS.glob("fdot/*.c"), *TESTS.glob("model/*.c"), "-lm", "-o", program)
    return program


def agreeing(*command, **options):
    return int(re.fullmatch(r"(\d+) cases agree\n",
                            run(*command, **options).stdout)[1])


@pytest.mark.parametrize("bits", [128, 256, 512, 1024, 2048])
def test_random_data(program, bits):
    assert agreeing(ROOT / "scripts/run", program, "random", bits) > 500


@pytest.mark.parametrize("test, least", [("pairs", 1536), ("random", 500)])
@pytest.mark.parametrize("target", sorted(host_targets()))
def test_on_every_host_target(program, target, test, least):
    assert agreeing(BUILD / "bin/qemu-aarch64", program, test, 2048,
                    env={"IME_HOST_SIMD": target}) >= least


def test_traps_without_streaming_mode_or_za(program):
    assert agreeing(ROOT / "scripts/run", program, "traps", 512) == 90
