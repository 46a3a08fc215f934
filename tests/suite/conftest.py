# SPDX-License-Identifier: GPL-2.0-or-later
"""What all suites share."""

import functools
import os

import pytest
from support import user_test

# No test may fall through to Debian's real snapshot archive.
os.environ["DEBIAN_SNAPSHOT"] = "file:/nonexistent"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    return functools.cache(functools.partial(user_test, folder))
