# SPDX-License-Identifier: GPL-2.0-or-later
"""What a guest of scripts/boot can do to the host's current folder."""

import os
import re
import stat
from pathlib import Path

import pytest
from support import ROOT, SYSTEM_QEMU, guest, run
from test_boot import BOOT

REFUSED = [
    'chmod("file", 04755)', 'chmod("file", 02755)', 'chmod("folder", 02755)',
    'creat("new", 04755)', 'creat("new", 02755)', 'mknod("new", S_IFREG | 04755, 0)',
    'mknod("new", S_IFCHR | 0666, 0x103)', 'mknod("new", S_IFBLK | 0666, 0x700)',
    'mkfifo("new", 0666)', 'chmod("fifo", 0666)', 'link("fifo", "new")',
    'chown("file", 1234, -1)', 'chown("file", -1, 1234)', 'lchown("link", 1234, 1234)',
    'open("setuid", O_WRONLY)', 'open("setuid", O_RDWR | O_TRUNC)',
    'truncate("setuid", 0)', 'chmod("setuid", 04777)', 'link("setuid", "new")',
    'symlink("/etc/passwd", "new")', 'symlink("folder/../..", "new")',
    'setxattr("file", "trusted.x", "x", 1, 0)',
    'setxattr("file", "security.capability", (int[5]){0x2000001, -1}, 20, 0)',
]
ORDINARY = """set -e
    ./tries
    cd made
    cat ../link >copy
    echo '#!/bin/sh' >tool; chmod 750 tool; mv tool renamed; ln renamed hard
    ln -s copy soft
    touch -d @1000000000 copy
    mkdir -m 700 private; mkdir ../team/inner; chmod g+w ../team
    touch gone; rm gone
    chown "$(stat -c %u:%g copy)" copy
    # A user of the guest's must not become an owner on the host.
    chmod 777 .; echo 'other:x:1234:1234::/:/bin/sh' >/etc/passwd
    su other -c 'touch theirs; mkdir their-folder; ln -s copy their-link'
"""


def state(folder):
    return {path.name: ((s := path.lstat()).st_mode, s.st_uid, s.st_gid, s.st_size,
                        s.st_nlink, os.listxattr(path, follow_symlinks=False))
            for path in folder.iterdir() if path.name not in ("made", "team")}


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    """The folder after one boot, its state before, and what each attempt returned."""
    folder = tmp_path_factory.mktemp("share")
    for name in "file", "setuid":
        (folder / name).write_text("text")
    for name in "folder", "made", "team":
        (folder / name).mkdir()
    (folder / "setuid").chmod(0o4755)
    (folder / "team").chmod(0o2755)
    (folder / "link").symlink_to("folder/../file")
    os.mkfifo(folder / "fifo", 0o600)
    guest(folder, "".join(f"#include <{name}.h>\n" for name in (
        "fcntl", "stdio", "sys/stat", "sys/xattr", "unistd")) + "int main(void) {"
        + "".join(f'printf("%d ", {call}); unlink("new");' for call in REFUSED) + "}",
        name="tries")
    (folder / "all.sh").write_text(ORDINARY)
    before = state(folder)
    results = run(*BOOT, "all.sh", cwd=folder).stdout.split()
    return folder, before, dict(zip(REFUSED, results, strict=True))


@pytest.mark.parametrize("call", REFUSED)
def test_refused(visited, call):
    assert visited[2][call] == "-1"


def test_refusals_change_nothing(visited):
    assert state(visited[0]) == visited[1]


def test_ordinary_work_gives_ordinary_files(visited):
    made = visited[0] / "made"
    assert {path.name: stat.filemode(path.lstat().st_mode)
            for path in made.iterdir()} == {
        "copy": "-rw-r--r--", "renamed": "-rwxr-x---", "hard": "-rwxr-x---",
        "soft": "lrwxrwxrwx", "private": "drwx------", "theirs": "-rw-r--r--",
        "their-folder": "drwxr-xr-x", "their-link": "lrwxrwxrwx"}
    assert {(path.lstat().st_uid, path.lstat().st_gid)
            for path in made.iterdir()} == {(os.geteuid(), os.getegid())}
    assert (made / "soft").read_text() == "text"
    assert (made / "copy").stat().st_mtime == 1e9


def test_a_group_folder_stays_one(visited):
    assert [stat.S_IMODE((visited[0] / name).stat().st_mode)
            for name in ("team", "team/inner")] == [0o2775, 0o2755]


def test_the_documented_way_to_allow_more(tmp_path):
    words = re.search(r"`(--qemu=-set .*?)`", (ROOT / "docs/booting.md").read_text())
    run(*BOOT, *words[1].split(), input="mkfifo fifo", cwd=tmp_path)
    assert (tmp_path / "fifo").is_fifo()


def test_the_documented_virtfs_option(tmp_path):
    option = re.search(r"-virtfs (\S+)", (ROOT / "docs/booting.md").read_text())[1]
    assert "security_model=plain" in option
    run(SYSTEM_QEMU, "-M", "virt", "-display", "none", "-S", "-monitor", "stdio",
        "-virtfs", option, input="quit\n", cwd=tmp_path)


def test_a_folder_under_mnt(tmp_path):
    project = tmp_path / "c/my project"
    (project / "c").mkdir(parents=True)
    (project / "old").write_text("old\n")
    # The checkout must stay in sight, should it be under /mnt itself.
    place = ROOT / "docs" if ROOT.is_relative_to("/mnt") else Path("/mnt")
    done = run("unshare", "--map-root-user", "--mount", "sh", "-ec",
               'mount --bind "$1" "$2"; cd "$2/c/my project"; shift 2; exec "$@"',
               "sh", tmp_path, place, *BOOT, input=f"""
                   cat old /mnt/old '{place}/c/my project/old'
                   touch new; touch /mnt/lost""", status=1)
    assert done.stdout == "old\n" * 3 and "Read-only" in done.stderr
    assert {path.name for path in project.rglob("*")} == {"c", "old", "new"}
