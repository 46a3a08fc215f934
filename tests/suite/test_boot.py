# SPDX-License-Identifier: GPL-2.0-or-later
"""scripts/boot, and the machine that it starts."""

import functools
import http.server
import json
import os
import threading

import pexpect
import pytest
from support import ROOT, guest, run
from test_ggml import PRODUCTS
from test_run import ECHO

BOOT = [ROOT / "scripts/boot", "--harts=2"]


def test_source_with_arguments_input_and_status(tmp_path):
    folder = tmp_path / "a b, é $(x) 'q'"
    folder.mkdir()
    (folder / "-echo.c").write_text(ECHO)
    done = run(*BOOT, "--cpu=spacemit-a60", "--", "-echo.c", "a b", "", "--", "$x'",
               cwd=folder, input="*", status=ord("*"))
    assert (done.stdout, done.stderr) == ("[a b][][--][$x']", "")


def test_streams_folder_disk_and_network(tmp_path):
    (tmp_path / "served").write_text("by the network\n")
    (tmp_path / "disk").write_bytes(b"on the disk\n".ljust(4096, b"\0"))
    guest(tmp_path, ECHO, name="dynamic", link="-pie")
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (tmp_path / "all.sh").write_text(f"""\ufeff#!/bin/sh
        cat
        sleep 1000 &
        wget -q -O - http://10.0.2.2:{server.server_port}/served >/dev/stderr
        head -n 1 /dev/vda >&2
        ./dynamic linked </dev/null >"$1"
        kill -SEGV $$
        """, newline="\r\n")
    text = os.urandom(500_000).hex()
    done = run(*BOOT, "--qemu=-drive", "--qemu=file=disk,format=raw,if=virtio",
               "all.sh", tmp_path / "written", cwd=tmp_path, input=text,
               status=128 + 11)
    server.shutdown()
    assert done.stdout == text
    assert done.stderr == "by the network\non the disk\n"
    assert (tmp_path / "written").read_text() == "[linked]"


def test_shell(tmp_path):
    (tmp_path / "visible").write_text("from the host")
    shell = pexpect.spawn(str(BOOT[0]), BOOT[1:], cwd=tmp_path, timeout=600)
    shell.expect("/mnt #")
    shell.sendline("cat visible; exit")
    shell.expect("from the host")
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0


def test_panic():
    done = run(*BOOT, input="echo before; echo c >/proc/sysrq-trigger", status=125)
    assert "Kernel panic" in done.stderr and "machine stopped" in done.stderr


def test_missing_loader(tmp_path):
    program = guest(tmp_path, ECHO, link="-pie")
    error = run(*BOOT, program, env={"QEMU_LD_PREFIX": str(tmp_path)}, status=1).stderr
    assert f"/lib/ld-linux-riscv64-lp64d.so.1, which is not in {tmp_path}" in error


@pytest.mark.parametrize("cpu", ["spacemit-a60", "spacemit-a100"])
def test_ggml_takes_the_matrix_path_by_default(tmp_path, cpu):
    run(BOOT[0], "--cpu", cpu, "--json", tmp_path / "profile", PRODUCTS, "check",
        "q8_0", 32, 256, 8)
    functions = json.loads((tmp_path / "profile").read_text())["functions"]
    assert sum(function["macs"] for function in functions
               if "spacemit" in (function["name"] or "")) >= 32 * 256 * 8


@pytest.mark.parametrize("arguments, message", [
    (["--harts=many"], "--harts needs a number"),
    (["--timeout", "1.5"], "--timeout needs a number"),
    (["--arch=aarch64"], "unknown option --arch"),
    (["absent"], "absent does not exist"),
    ([""], "does not exist"),
    (["/usr/aarch64-linux-gnu/lib/libc.so.6"], "not a RISC-V program"),
    (["--cpu", "k9"], "unable to find CPU model 'k9'"),
    (["--memory", "lots"], "Parameter 'size' expects"),
])
def test_errors(arguments, message):
    assert message in run(*BOOT, *arguments, status=1).stderr
