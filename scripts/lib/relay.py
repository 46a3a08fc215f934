# SPDX-License-Identifier: GPL-2.0-or-later
"""Join our standard streams to a guest command's, through virtio serial ports.

init.sh is the other side. It ends by sending the status, and how many bytes the
command wrote to each stream.
"""

import contextlib
import errno
import os
import select
import signal
import socket
from collections.abc import Callable
from threading import Condition, Thread

from common import Failure

PIECE = 1 << 18
OUTPUTS = {"stdout": 1, "stderr": 2}


# Our caller may have made a stream non-blocking. It shares that flag with us, so
# these two wait, and leave the flag alone.
def read_some(source: int) -> bytes:
    while True:
        try:
            return os.read(source, PIECE)
        except BlockingIOError:
            select.select([source], [], [])


def write_all(sink: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(sink, rest):]
        except BlockingIOError:
            select.select([], [sink], [])


class Relay:
    def __init__(self) -> None:
        self.ours: dict[str, socket.socket] = {}
        self.descriptors: list[int] = []
        self.options = ["-device", "virtio-serial-device"]
        for name in "stdin", *OUTPUTS, "status", "monitor":
            self.ours[name], theirs = socket.socketpair()
            self.descriptors.append(theirs.detach())
            self.options += ["-chardev",
                             f"socket,id={name},fd={self.descriptors[-1]}"]
            self.options += (
                ["-monitor", "chardev:monitor"] if name == "monitor" else
                ["-device", f"virtserialport,chardev={name},name={name}"])

        self.changed = Condition()
        self.sizes = dict.fromkeys(OUTPUTS, 0)
        self.open_outputs = len(OUTPUTS)
        self.report: list[int] | None = None
        self.error: BaseException | None = None

    def feed(self) -> None:
        try:
            while data := read_some(0):
                self.ours["stdin"].sendall(data)
        except OSError as error:
            # A closed input is an empty one, and QEMU may end before ours does.
            if error.errno not in (errno.EBADF, errno.EPIPE, errno.ECONNRESET):
                raise Failure(f"cannot read stdin: {error.strerror}.") from error
        self.ours["stdin"].shutdown(socket.SHUT_WR)

    def drain(self, name: str) -> None:
        while data := self.ours[name].recv(PIECE):
            try:
                write_all(OUTPUTS[name], data)
            except BrokenPipeError as error:
                raise SystemExit(128 + signal.SIGPIPE) from error
            except OSError as error:
                raise Failure(f"cannot write to {name}: {error.strerror}.") from error
            with self.changed:
                self.sizes[name] += len(data)
                self.changed.notify()
        with self.changed:
            self.open_outputs -= 1

    def await_report(self) -> None:
        line = self.ours["status"].makefile().readline()
        self.report = [int(word) for word in line.split()]

    def start(self, job: Callable[..., None], *arguments: str) -> None:
        def work() -> None:
            try:
                job(*arguments)
            except BaseException as error:
                self.error = error
            with self.changed:
                self.changed.notify()
        Thread(target=work, daemon=True).start()

    def is_whole(self) -> bool:
        return self.report is not None and self.report[1:] == [*self.sizes.values()]

    def is_over(self) -> bool:
        qemu_ended = self.report is not None and not self.open_outputs
        return qemu_ended or self.is_whole() or self.error is not None

    def run(self) -> int | None:
        """Once QEMU has started: the status, or None if QEMU ended first."""
        for descriptor in self.descriptors:
            os.close(descriptor)
        # Only the main thread runs Python's handlers, so the others block signals.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {
            signal.SIGALRM, signal.SIGHUP, signal.SIGINT, signal.SIGTERM})
        for name in OUTPUTS:
            self.start(self.drain, name)
        self.start(self.feed)
        self.start(self.await_report)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        with self.changed:
            self.changed.wait_for(self.is_over)
        if self.error:
            raise self.error
        return self.report[0] if self.report and self.is_whole() else None

    def quit(self) -> None:
        """Unlike a signal, this has QEMU print nothing."""
        with contextlib.suppress(OSError):
            self.ours["monitor"].sendall(b"quit\n")
