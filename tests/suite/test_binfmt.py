# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's binfmt recipe, in a namespace. That needs Linux 6.7 or later."""

import re

from support import BUILD, ROOT, guest, run

PROGRAM = """#include <stdio.h>
    #include <unistd.h>
    int main(int argc, char **argv) {
        dprintf(1, "[%s][%s]", argv[0], argv[argc - 1]);
        __asm__("vfwmadot v2, v4, v5");
        if (argc > 1) execl("guest", "second", NULL);
    }"""


def test_the_recipe_keeps_argv0(tmp_path):
    manual = (ROOT / "docs/your-project.md").read_text()
    recipe = re.search(r"printf '%s' .*?/register", manual, re.DOTALL)[0]
    guest(tmp_path, PROGRAM)
    done = run("unshare", "--map-root-user", "--mount", "bash", "-ec",
               "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc\n"
               f"{recipe}\nexec -a first ./guest word", cwd=tmp_path,
               env={"IME": str(BUILD), "QEMU_CPU": "spacemit-a100"})
    assert done.stdout == "[first][word][second][second]"
