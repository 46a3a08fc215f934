# SPDX-License-Identifier: GPL-2.0-or-later
"""The host unit tests in kernels/."""

import re

import pytest
from support import BUILD, host_targets, run


def targets_that_agree(output):
    return set(re.findall(r"^(\w+): \d+ cases agree", output, re.MULTILINE))


@pytest.mark.parametrize("program", ["tiles-test", "tiles-test-sanitized"])
def test_tiles_on_every_target(program):
    output = run(BUILD / "tests-tcg" / program).stdout
    assert targets_that_agree(output) >= host_targets()
