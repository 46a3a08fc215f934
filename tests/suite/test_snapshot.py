# SPDX-License-Identifier: GPL-2.0-or-later
"""Snapshots taken in the middle of a BF16 matrix loop open in a new process."""

import lzma
import re

import pexpect
import pytest
from support import BARE_MACHINE, DATA, TESTS, bare_metal

SWITCH = "\x01c"  # Between the serial port and the monitor.


def start(*command):
    return pexpect.spawn(str(command[0]), [*map(str, command[1:]), "-serial",
                                           "mon:stdio"], encoding="utf-8", timeout=60)


def ask(qemu, command):
    qemu.sendline(command)
    qemu.expect_exact("(qemu) ")
    return qemu.before


def enter_monitor(qemu):
    qemu.send(SWITCH)
    qemu.expect_exact("(qemu) ")


def resume(snapshot, *options):
    qemu = start(*BARE_MACHINE, *options, "-incoming", f"file:{snapshot}")
    enter_monitor(qemu)
    while "running" not in ask(qemu, "info status"):
        pass
    return qemu


def megahertz(qemu):
    return int(re.search(r"timebase-freq = (\d+)", ask(qemu, "info qtree"))[1]) / 1e6


def restore(snapshot, *options, timer=24):
    qemu = resume(snapshot, *options)
    assert megahertz(qemu) == timer
    qemu.send(SWITCH + "k")
    qemu.expect("every sum was right")
    qemu.expect(pexpect.EOF)
    assert qemu.wait() == 0


def store(qemu, file):
    ask(qemu, f"migrate file:{file}")
    assert "completed" in ask(qemu, "info migrate")
    qemu.close()
    return file


def save(folder, *options):
    qemu = start(*bare_metal(folder, TESTS / "system/smt-snapshot.c"), *options)
    qemu.expect("started")
    enter_monitor(qemu)
    return store(qemu, folder / "snapshot")


def stored(folder, version):
    """What save() gave when that version of the format was new."""
    packed = DATA / f"snapshot-{version}.xz"
    (folder / "snapshot").write_bytes(lzma.decompress(packed.read_bytes()))
    return folder / "snapshot"


def test_save_and_restore(tmp_path):
    snapshot = save(tmp_path)
    restore(snapshot)
    restore(snapshot, "-cpu", "spacemit-a100,fast-vector=off")


def test_a_snapshot_of_a_compiled_loop(tmp_path):
    eager = ["-cpu", "spacemit-a100,hot-loops=eager"]
    snapshot = save(tmp_path, *eager)
    restore(snapshot, *eager)
    restore(snapshot, "-cpu", "spacemit-a100,hot-loops=off")


@pytest.mark.parametrize("version, timer", [(1, 10), (2, 24)])
def test_stored_snapshot(tmp_path, version, timer):
    restore(stored(tmp_path, version), timer=timer)
    restore(store(resume(tmp_path / "snapshot"), tmp_path / "again"), timer=timer)


def test_a_reset_brings_a_version_1_machine_up_to_date(tmp_path):
    qemu = resume(stored(tmp_path, 1))
    for command in "stop", "system_reset":
        ask(qemu, command)
    assert megahertz(qemu) == 24
