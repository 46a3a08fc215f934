#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Add up a folder of JUnit files. A test that did not pass has failed."""

import sys
from pathlib import Path
from xml.etree import ElementTree

cases = [case for file in Path(sys.argv[1]).glob("*.xml")
         for case in ElementTree.parse(file).iter("testcase")]
failed = sum(any(child.tag in ("failure", "error", "skipped") for child in case)
             for case in cases)
print(f"{len(cases) - failed} passed, {failed} failed")
sys.exit(failed > 0 or not cases)
