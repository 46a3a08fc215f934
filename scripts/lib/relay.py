# SPDX-License-Identifier: GPL-2.0-or-later
"""Join our standard streams to a guest command's, through virtio serial ports.

init.sh is the other side. It ends by sending the status, and how many bytes the
command wrote to each stream.
"""

import contextlib
import os
import signal
import socket
from collections.abc import Callable, Iterator
from threading import Condition, Thread


def copy(source: int, sink: int) -> Iterator[int]:
    """Yield the size of each piece once it is written."""
    with open(sink, "wb", closefd=False) as file:
        while data := os.read(source, 1 << 16):
            file.write(data)
            file.flush()
            yield len(data)


class Relay:
    def __init__(self) -> None:
        self.ours: dict[str, socket.socket] = {}
        self.descriptors: list[int] = []
        self.options = ["-device", "virtio-serial-device"]
        for name in "stdin", "stdout", "stderr", "status", "monitor":
            self.ours[name], theirs = socket.socketpair()
            self.descriptors.append(theirs.detach())
            self.options += ["-chardev",
                             f"socket,id={name},fd={self.descriptors[-1]}"]
            self.options += (
                ["-monitor", "chardev:monitor"] if name == "monitor" else
                ["-device", f"virtserialport,chardev={name},name={name}"])

        self.changed = Condition()
        self.sizes = {"stdout": 0, "stderr": 0}
        self.report: list[int] | None = None

    def feed(self) -> None:
        with contextlib.suppress(OSError):
            sum(copy(0, self.ours["stdin"].fileno()))
        self.ours["stdin"].shutdown(socket.SHUT_WR)

    def drain(self, name: str, sink: int) -> None:
        try:
            for size in copy(self.ours[name].fileno(), sink):
                with self.changed:
                    self.sizes[name] += size
                    self.changed.notify()
        except BrokenPipeError:
            os.kill(os.getpid(), signal.SIGHUP)

    def await_report(self) -> None:
        line = self.ours["status"].makefile().readline()
        with self.changed:
            self.report = [int(word) for word in line.split()]
            self.changed.notify()

    def is_over(self) -> bool:
        return (self.report is not None
                and self.report[1:] in ([], list(self.sizes.values())))

    def run(self, timeout: float | None) -> int | None:
        """Once QEMU has started: the status, or None if QEMU ended first."""
        for descriptor in self.descriptors:
            os.close(descriptor)
        jobs: list[Callable[[], None]] = [
            lambda: self.drain("stdout", 1), lambda: self.drain("stderr", 2),
            self.feed, self.await_report]
        for job in jobs:
            Thread(target=job, daemon=True).start()
        with self.changed:
            if not self.changed.wait_for(self.is_over, timeout):
                raise TimeoutError
        return self.report[0] if self.report else None

    def quit(self) -> None:
        """Unlike a signal, this has QEMU print nothing."""
        with contextlib.suppress(OSError):
            self.ours["monitor"].sendall(b"quit\n")
