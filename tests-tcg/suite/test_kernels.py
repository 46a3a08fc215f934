# SPDX-License-Identifier: GPL-2.0-or-later
"""The host unit tests in kernels/."""

import platform
import re
from pathlib import Path

import pytest
from support import BUILD, run


def expected_targets():
    """The Highway targets that /proc/cpuinfo says this machine has."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if platform.machine() == "aarch64":
        return {"NEON_WITHOUT_AES"}
    needs = {"SSE2": "sse2", "AVX2": "avx2", "AVX3": "avx512bw",
             "AVX3_DL": "avx512_bitalg"}
    return {target for target, flag in needs.items() if flag in flags}


def targets_that_agree(output):
    return set(re.findall(r"^(\w+): \d+ cases agree", output, re.MULTILINE))


@pytest.mark.parametrize("program", ["tiles-test", "tiles-test-sanitized"])
def test_tiles_on_every_target(program):
    output = run(BUILD / "tests-tcg" / program).stdout
    assert targets_that_agree(output) >= expected_targets()
