# SPDX-License-Identifier: GPL-2.0-or-later
"""Snapshots taken in the middle of a BF16 matrix loop open in a new process."""

import lzma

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


def restore(snapshot, *options):
    qemu = start(*BARE_MACHINE, *options, "-incoming", f"file:{snapshot}")
    enter_monitor(qemu)
    while "running" not in ask(qemu, "info status"):
        pass
    qemu.send(SWITCH + "k")
    qemu.expect("every sum was right")
    qemu.expect(pexpect.EOF)
    assert qemu.wait() == 0


def save(folder):
    qemu = start(*bare_metal(folder, TESTS / "system/smt-snapshot.c"))
    qemu.expect("started")
    enter_monitor(qemu)
    ask(qemu, f"migrate file:{folder}/snapshot")
    assert "completed" in ask(qemu, "info migrate")
    qemu.close()
    return folder / "snapshot"


def test_save_and_restore(tmp_path):
    snapshot = save(tmp_path)
    restore(snapshot)
    restore(snapshot, "-cpu", "spacemit-a100,fast-vector=off")


@pytest.mark.parametrize("version", [1])
def test_stored_snapshot(tmp_path, version):
    """Each is what save() gave when its format version was new."""
    stored = DATA / f"snapshot-{version}.xz"
    (tmp_path / "snapshot").write_bytes(lzma.decompress(stored.read_bytes()))
    restore(tmp_path / "snapshot")
