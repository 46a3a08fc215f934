# SPDX-License-Identifier: GPL-2.0-or-later
"""The host unit tests in kernels/: as built, sanitized and on an emulated Arm host."""

import re
import subprocess

import pytest
from support import BUILD, QEMU, host_targets, run, user_test

ARM_TARGETS = {"NEON_BF16", "NEON_WITHOUT_AES"}
flavours = pytest.mark.parametrize("flavour", ["", "-sanitized", "-arm"])


def program(name, flavour):
    emulator = [BUILD / "bin/qemu-aarch64"] if flavour == "-arm" else []
    return [*emulator, BUILD / f"tests/kernels/{name}-test{flavour}"]


def targets(flavour):
    return ARM_TARGETS if flavour == "-arm" else host_targets()


def vector_targets(flavour):
    """A host without FMA has no vector kernels, and two targets borrow another's."""
    return targets(flavour) - {"SSE2", "AVX3", "NEON_BF16"}


def agreeing(least, *command):
    """The targets on which at least so many cases agree."""
    return {target for target, count in re.findall(
        r"^(\w+): (\d+) cases agree", run(*command).stdout, re.MULTILINE)
        if int(count) >= least}


@flavours
def test_tiles(flavour):
    assert agreeing(5000, *program("tiles", flavour)) >= targets(flavour)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    recorder = user_test(folder, "smt-record-rvv")
    with (folder / "records").open("wb") as file:
        for vlen, rounds in (128, "30"), (256, "25"), (1024, "8"):
            subprocess.run([QEMU, "-cpu", f"max,vlen={vlen},fast-vector=off", recorder,
                            rounds], stdout=file, check=True)
    yield folder / "records"
    (folder / "records").unlink()


@flavours
def test_vector_arithmetic(records, flavour):
    assert agreeing(10000, *program("vector", flavour),
                    records) >= vector_targets(flavour)


@flavours
def test_vector_memory(flavour):
    assert agreeing(30000, *program("memory", flavour)) >= vector_targets(flavour)


@flavours
@pytest.mark.parametrize("bits", [512, 2048])
def test_fdot(flavour, bits):
    for target in targets(flavour):
        log = run(*program("fdot", flavour), "random", bits,
                  env={"IME_HOST_SIMD": target}).stderr
        taken, refused = map(int, re.findall(r"\d+", log))
        assert taken > refused, target
