#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Boot Linux to a shell or to run a command; see scripts/boot."""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from common import Failure, build_dir, main
from deps import obtain
from initramfs import write_initramfs
from relay import Relay

TIMED_OUT, STOPPED = 124, 125
ELF_MAGIC = b"\x7fELF"


def share(tag: str, folder: Path, access: str) -> list[str]:
    path = str(folder).replace(",", ",,")
    return ["-fsdev", f"local,id={tag},path={path},security_model=none,"
            f"multidevs=remap,readonly={access}",
            "-device", f"virtio-9p-device,fsdev={tag},mount_tag={tag}"]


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
        return [f"/mnt/{program.relative_to(Path.cwd())}", *command[1:]]
    options += share("program", program.parent, "on")
    return [f"/program/{program.name}", *command[1:]]


def machine(command: list[str], scratch: Path) -> list[str]:
    linux = obtain("linux")
    options = [
        str(build_dir() / "bin/qemu-system-riscv64"), "-M", "virt", "-nodefaults",
        "-display", "none", "-no-reboot",
        "-kernel", str(next(linux.glob("boot/vmlinu*"))),
        "-initrd", str(scratch / "root.cpio"),
        "-append", "console=ttyS0 quiet panic=-1 oops=panic",
        "-netdev", "user,id=net", "-device", "virtio-net-device,netdev=net",
        *share("mnt", Path.cwd(), "off")]
    sysroot = Path(os.environ.get("QEMU_LD_PREFIX", "/usr/riscv64-linux-gnu"))
    if sysroot.is_dir():
        options += share("sysroot", sysroot.resolve(), "on")

    files: dict[str, bytes] = {}
    if command:
        command = place_command(command, files, options)
    elif not sys.stdin.isatty():
        command = ["sh"]
    files["settings"] = os.fsencode(
        f"host_folder={shlex.quote(os.getcwd())}\nset -- {shlex.join(command)}\n")
    write_initramfs(linux, files, scratch / "root.cpio")
    return options


def run_command(options: list[str], timeout: int, console: Path) -> int:
    relay = Relay()
    with console.open("wb") as log:
        qemu = subprocess.Popen(
            [*options, *relay.options, "-serial", "stdio"], stdout=log,
            stdin=subprocess.DEVNULL, pass_fds=relay.descriptors)
        try:
            status = relay.run(timeout or None)
        except TimeoutError:
            return fail(f"the time limit of {timeout} s ran out (--timeout)",
                        TIMED_OUT, console)
        finally:
            relay.quit()
            qemu.wait()
    if status is not None:
        return status
    if qemu.returncode:
        raise Failure("the emulator failed, for the reason above.")
    return fail("the machine stopped before the program ended", STOPPED, console)


def fail(problem: str, status: int, console: Path) -> int:
    log = console.read_text(errors="replace")
    print(f"{log}error: {problem}. The console log is above.", file=sys.stderr)
    return status


def cli() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--timeout", type=int)
    parser.add_argument("--qemu", action="append")
    # argparse would drop a "--" among the program's own arguments.
    split = sys.argv.index("--")
    args, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1:]

    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory() as scratch:
        options = machine(command, Path(scratch)) + args.qemu
        if not command and sys.stdin.isatty():
            return subprocess.call([*options, "-serial", "mon:stdio"])
        return run_command(options, args.timeout, Path(scratch, "console"))


if __name__ == "__main__":
    main(cli)
