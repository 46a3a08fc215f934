# SPDX-License-Identifier: GPL-2.0-or-later
"""No test may fall through to Debian's real snapshot archive."""

import os

os.environ["DEBIAN_SNAPSHOT"] = "file:/nonexistent"
