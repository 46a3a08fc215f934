# SPDX-License-Identifier: GPL-2.0-or-later
"""The standard streams of scripts/boot, and each way in which it ends."""

import contextlib
import os
import pty
import select
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from subprocess import DEVNULL, PIPE

import pytest
from support import run
from test_boot import BOOT

# Only a failing test waits this long.
PATIENCE = 300


@pytest.fixture
def start(tmp_path):
    """Start a script in the guest, and leave nothing running afterwards."""
    started = []

    def start(script, *options, stdin=DEVNULL, **streams):
        (tmp_path / "script.sh").write_text(script or "")
        # A test run in the background or under nohup ignores some signals.
        started.append(subprocess.Popen(
            ["env", "--default-signal", *BOOT, *options, *["script.sh"] * bool(script)],
            cwd=tmp_path, stdin=stdin, **streams))
        return started[-1]
    yield start
    for process in started:
        process.kill()


def full_pipe():
    """Both ends, the second of them non-blocking, and what the pipe holds."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    size = 0
    with contextlib.suppress(BlockingIOError):
        while True:
            size += os.write(writer, bytes(4096))
    return open(reader, "rb"), writer, bytes(size)


def test_non_blocking_streams(start):
    source, feeder = os.pipe()
    os.set_blocking(source, False)
    output, sink, filling = full_pipe()
    errors, error_sink = os.pipe()
    boot = start("echo first; echo ready >&2; cat; exit 3",
                 stdin=source, stdout=sink, stderr=error_sink)
    for descriptor in sink, error_sink:
        os.close(descriptor)
    # By now the input has been found empty, and the output full.
    assert b"ready\n" in open(errors, "rb", closefd=False)
    data = os.urandom(5_000_000)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(output.read)
        with open(feeder, "wb") as file:
            file.write(data)
        assert received.result() == filling + b"first\n" + data
    assert boot.wait() == 3 and not os.get_blocking(source)


def redirected(tmp_path, redirection, script, status):
    (tmp_path / "script.sh").write_text(script)
    return run("sh", "-c", f'exec "$@" {redirection}', "sh", *BOOT, "script.sh",
               cwd=tmp_path, status=status)


def test_closed_streams(tmp_path):
    redirected(tmp_path, "<&- >&- 2>&-", "wc -c >size; echo unheard >&2; exit 3", 3)
    assert (tmp_path / "size").read_text() == "0\n"


@pytest.mark.parametrize("redirection, script, message", [
    (">&-", "echo lost", "cannot write to stdout: Bad file descriptor"),
    (">/dev/full", "yes", "cannot write to stdout: No space left on device"),
    ("2>/dev/full", "yes >&2", ""),
    ("<.", "cat", "cannot read stdin: it is a folder"),
])
def test_lost_data_is_an_error(tmp_path, redirection, script, message):
    assert message in redirected(tmp_path, redirection, script, 1).stderr


def test_input_that_cannot_be_read(start):
    boot = start("cat", stdin=open("/proc/self/mem"), stderr=PIPE)
    assert b"cannot read stdin: Input/output error" in boot.communicate()[1]
    assert boot.returncode == 1


def test_a_reader_that_leaves(start):
    boot = start("yes", stdout=PIPE)
    assert boot.stdout.readline() == b"y\n"
    boot.stdout.close()
    assert boot.wait(PATIENCE) == 128 + signal.SIGPIPE


def test_time_limit_with_a_stalled_reader(start, tmp_path):
    """The alarm is only recorded, and the test rings it."""
    (tmp_path / "sitecustomize.py").write_text(
        "import signal\n"
        "signal.alarm = lambda seconds: print(seconds, file=open('alarms', 'a'))")
    output, sink, _ = full_pipe()
    os.set_blocking(sink, True)
    boot = start("echo stalled; echo ready >&2; sleep inf", "--timeout=4321",
                 stdout=sink, stderr=PIPE, env={**os.environ, "PYTHONPATH": tmp_path})
    assert b"ready\n" in boot.stderr
    assert (tmp_path / "alarms").read_text() == "4321\n"
    boot.send_signal(signal.SIGALRM)
    errors = boot.communicate(timeout=PATIENCE)[1].decode()
    assert boot.returncode == 124
    assert "OpenSBI" in errors and "time limit of 4321 s" in errors


def start_paused(start, tmp_path, script, **streams):
    """Also return a process handle on QEMU, once it is up."""
    ours, theirs = socket.socketpair()
    boot = start(script, "--qemu=-S", "--qemu=-pidfile", "--qemu=pid",
                 "--qemu=-chardev", f"--qemu=socket,id=test,fd={theirs.fileno()}",
                 "--qemu=-qmp", "--qemu=chardev:test", pass_fds=[theirs.fileno()],
                 **streams)
    theirs.close()
    assert b"QMP" in ours.recv(4096)
    return boot, os.pidfd_open(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("script", ["true", None], ids=["program", "shell"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP,
                                    signal.SIGINT])
def test_killing_the_script_ends_qemu(start, tmp_path, script, number):
    (tmp_path / "tmp").mkdir()
    boot, qemu = start_paused(start, tmp_path, script, stdin=pty.openpty()[1],
                              env={**os.environ, "TMPDIR": tmp_path / "tmp"})
    boot.send_signal(number)
    assert select.select([qemu], [], [], PATIENCE)[0]
    assert boot.wait(PATIENCE) in (-number, 128 + number) or not script
    assert not list((tmp_path / "tmp").iterdir())


def test_killing_qemu_ends_the_script(start, tmp_path):
    boot, qemu = start_paused(start, tmp_path, "true", stderr=PIPE)
    signal.pidfd_send_signal(qemu, signal.SIGKILL)
    assert b"the emulator died of SIGKILL" in boot.communicate(timeout=PATIENCE)[1]
    assert boot.returncode == 1
