#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Add up folders of JUnit files. A test that did not pass has failed."""

import sys
from pathlib import Path
from xml.etree import ElementTree

passed = failed = 0
for folder in sys.argv[1:]:
    results = [all(child.tag not in ("failure", "error", "skipped")
                   for child in case)
               for file in Path(folder).glob("*.xml")
               for case in ElementTree.parse(file).iter("testcase")]
    passed += sum(results)
    # A folder with no results counts as one failure.
    failed += results.count(False) if results else 1
print(f"{passed} passed, {failed} failed")
sys.exit(failed > 0)
