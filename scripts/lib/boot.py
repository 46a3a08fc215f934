#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Boot Linux to a shell or to run a command, once scripts/boot has read its options.

Usage: boot.py SECONDS COUNT WORD...
The first COUNT words are the command, and the rest are for QEMU.
"""

import contextlib
import ctypes
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from common import Failure, build_dir, main
from deps import obtain
from initramfs import write_initramfs
from relay import Relay, write_all

TIMED_OUT, STOPPED = 124, 125
ELF_MAGIC = b"\x7fELF"
PR_SET_PDEATHSIG = 1
# Seconds for QEMU to quit, and for our last words, after the time limit.
GRACE = 10


class OutOfTime(Exception):
    pass


def memory_file(name: str) -> Path:
    """A file that QEMU can open too, and that no way of ending leaves behind."""
    return Path(f"/dev/fd/{os.memfd_create(name, 0)}")


def share(tag: str, folder: Path, readonly: str) -> list[str]:
    path = str(folder).replace(",", ",,")
    return ["-fsdev", f"local,id={tag},path={path},security_model=plain,"
            f"multidevs=remap,readonly={readonly}",
            "-device", f"virtio-9p-device,fsdev={tag},mount_tag={tag}"]


def guest_folder() -> Path:
    """Where the current folder is mounted. No link to it may lie inside it."""
    return Path.cwd() if Path.cwd().is_relative_to("/mnt") else Path("/mnt")


def place_command(command: list[str], files: dict[str, bytes],
                  options: list[str]) -> list[str]:
    """Make the program visible in the guest, and return its command there."""
    program = Path(command[0]).resolve()
    with program.open("rb") as file:
        is_elf = file.read(len(ELF_MAGIC)) == ELF_MAGIC
    if not is_elf:
        files["script"] = program.read_text(
            "utf-8-sig", "surrogateescape").encode(errors="surrogateescape")
        return ["sh", "/script", *command[1:]]
    if program.is_relative_to(Path.cwd()):
        return [str(guest_folder() / program.relative_to(Path.cwd())), *command[1:]]
    options += share("program", program.parent, "on")
    return [f"/program/{program.name}", *command[1:]]


def machine(command: list[str]) -> list[str]:
    linux = obtain("linux")
    initramfs = memory_file("initramfs")
    options = [
        str(build_dir() / "bin/qemu-system-riscv64"), "-M", "virt", "-nodefaults",
        "-display", "none", "-no-reboot",
        "-kernel", str(next(linux.glob("boot/vmlinu*"))), "-initrd", str(initramfs),
        "-append", "console=ttyS0 quiet panic=-1 oops=panic",
        "-netdev", "user,id=net", "-device", "virtio-net-device,netdev=net",
        *share("mnt", Path.cwd(), "off")]
    sysroot = Path(os.environ["QEMU_LD_PREFIX"])
    if sysroot.is_dir():
        options += share("sysroot", sysroot.resolve(), "on")

    files: dict[str, bytes] = {}
    if command:
        command = place_command(command, files, options)
    elif not os.isatty(0):
        command = ["sh"]
    files["settings"] = os.fsencode(
        f"host_folder={shlex.quote(os.getcwd())}\n"
        f"folder={shlex.quote(str(guest_folder()))}\nset -- {shlex.join(command)}\n")
    write_initramfs(linux, files, initramfs)
    return options


def start(options: list[str], output: Path) -> subprocess.Popen[bytes]:
    """Start a process that cannot outlive us.

    QEMU's exit-with-parent would miss a death while it is still loading.
    """
    parent = os.getpid()

    def tie() -> None:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)

    with output.open("wb") as log:
        return subprocess.Popen(options, stdin=subprocess.DEVNULL, stdout=log,
                                close_fds=False, preexec_fn=tie)


def on_alarm(*_: object) -> NoReturn:
    """From here on, neither QEMU nor a reader that has stalled may hold us up."""
    signal.signal(signal.SIGALRM, lambda *_: os._exit(TIMED_OUT))
    signal.alarm(2 * GRACE)
    raise OutOfTime


def run_command(options: list[str], timeout: int) -> int:
    relay, console = Relay(), memory_file("console")
    for descriptor in relay.descriptors:
        os.set_inheritable(descriptor, True)
    signal.signal(signal.SIGALRM, on_alarm)
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))

    qemu = start([*options, *relay.options, "-serial", "stdio"], console)
    try:
        signal.alarm(timeout)
        status = relay.run()
        signal.alarm(0)
        relay.quit()
        qemu.wait()
    except OutOfTime:
        return fail(f"the time limit of {timeout} s ran out (--timeout)",
                    TIMED_OUT, console)
    finally:
        # A QEMU that quits writes its profile, and one that is killed does not.
        relay.quit()
        try:
            qemu.wait(GRACE)
        except subprocess.TimeoutExpired:
            qemu.kill()
    if qemu.returncode < 0:
        raise Failure(f"the emulator died of {signal.Signals(-qemu.returncode).name}.")
    if qemu.returncode:
        raise Failure("the emulator failed, for the reason above.")
    if status is None:
        return fail("the machine stopped before the program ended", STOPPED, console)
    return status


def complain(problem: str, log: bytes = b"") -> None:
    """Python's own stderr neither waits when it is full nor survives an error."""
    with contextlib.suppress(OSError):
        write_all(2, log + os.fsencode(f"error: {problem}\n"))


def fail(problem: str, status: int, console: Path) -> int:
    complain(f"{problem}. The console log is above.", console.read_bytes())
    return status


def cli() -> int:
    timeout, count, *words = sys.argv[1:]
    command, qemu_words = words[:int(count)], words[int(count):]
    options = machine(command) + qemu_words
    if not command and os.isatty(0):
        os.execv(options[0], [*options, "-serial", "mon:stdio"])
    try:
        return run_command(options, int(timeout))
    except Failure as failure:
        complain(str(failure))
        return 1


if __name__ == "__main__":
    main(cli)
