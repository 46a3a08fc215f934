# SPDX-License-Identifier: GPL-2.0-or-later
"""execve, among Debian's riscv64 programs and with no binfmt."""

import json
import os
import platform
import shlex
import shutil

import pytest
from support import BUILD, QEMU, dependency, guest, run

# It prints its argv, and then what it finds of its CPU.
WITNESS = r"""
#include <sched.h>
#include <stdio.h>
int main(int argc, char **argv) {
    cpu_set_t set;
    long vlenb;
    for (int i = 0; i < argc; i++) printf("[%s]", argv[i]);
    sched_getaffinity(0, sizeof set, &set);
    __asm__ volatile("csrr %0, vlenb" : "=r"(vlenb));
    printf(" %ld %lx\n", vlenb, set.__bits[0]);
}
"""


@pytest.fixture(scope="module")
def tree():
    return dependency("riscv64_programs")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return guest(tmp_path_factory.mktemp("witness"), WITNESS, name="app", link="-pie")


@pytest.fixture
def shell(tree, built, tmp_path):
    """Runs a command in Debian's dash, beside ./app, on one of the host's CPUs."""
    shutil.copy(built, tmp_path)

    def output(command, *options, cpu="spacemit-x100", emulator=QEMU, **checks):
        done = run("taskset", "-c", min(os.sched_getaffinity(0)), emulator, "-cpu", cpu,
                   "-L", tree, *options, tree / "usr/bin/dash", "-c", command,
                   cwd=tmp_path, env={"PATH": "/usr/bin"}, **checks)
        return done.stderr if "status" in checks else done.stdout
    return output


@pytest.mark.parametrize("cpu, command, expected", [
    ("x100", "./app 'a b' ''", "[./app][a b][] 32 1"),
    ("x100", "echo 0 > /proc/set_ai_thread && exec ./app", "[./app] 128 ff00"),
    ("x100", "echo $$ | tee /proc/set_ai_thread >/dev/null; ./app", "[./app] 128 ff00"),
    ("x100", "(echo 0 > /proc/set_ai_thread); ./app", "[./app] 32 1"),
    ("x100", "taskset -c 2,5 env ./app", "[./app] 32 24"),
    ("x100", "taskset -p 40 $$ >/dev/null; ./app", "[./app] 32 40"),
    ("a100", "taskset -c 8 ./app", "[./app] 128 100"),
    ("x60", "./app", "[./app] 32 11"),
    ("a60", "taskset -c 7 ./app", "[./app] 32 80"),
    ("a100", "env --argv0='-é n' ./app 1", "[-é n][1] 128 100"),
    ("a100", "mkdir a; cp app ./-x; cd a; PATH=/nowhere:.. -x", "[-x] 128 100"),
    ("a100", "python3 -c 'import subprocess as s; "
     'print(s.check_output(["./app", "p"], text=True), end="")\'',
     "[./app][p] 128 100"),
    ("a100", "python3 -c 'import os; "
     'os.execve(os.open("app", 0), ["by fd"], {})\'', "[by fd] 128 100"),
])
def test_the_child_keeps_its_place(shell, cpu, command, expected):
    assert shell(command, cpu=f"spacemit-{cpu}") == expected + "\n"


@pytest.mark.parametrize("emulator", ["qemu-riscv64", "qemu-riscv64-static"])
def test_any_cpu_and_its_properties(shell, emulator):
    assert " 64 " in shell("env ./app", cpu="max,vlen=512",
                           emulator=BUILD / "bin" / emulator)


def test_scripts(shell, tmp_path):
    for name, text in {"inner": "#! ./app  one  word \nignored", "outer": "#!./inner\n",
                       "sh": '#!/bin/sh\n./app "$0" "$@"', "loop": "#!./loop"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    assert shell("./outer x; ./sh y", cpu="spacemit-a100").splitlines() == [
        "[./app][one  word][./inner][./outer][x] 128 100", "[./app][./sh][y] 128 100"]
    assert "levels of symbolic links" in shell("./loop", status=127)


def test_an_absolute_link_stays_in_the_sysroot(built, tree, tmp_path):
    root = tmp_path / "root"
    (root / "opt").mkdir(parents=True)
    (root / "lib").symlink_to(tree / "lib")
    shutil.copy(built, root / "opt")
    (root / "opt/link").symlink_to("/opt/app")
    assert run(QEMU, "-L", "root", tree / "usr/bin/env", "-C", "/", "/opt/link",
               cwd=tmp_path).stdout.startswith("[/opt/link]")


def test_failures_reach_the_caller(shell):
    assert "not found" in shell("./absent", status=127)
    assert "Permission denied" in shell("chmod -x app; ./app", status=126)


def test_the_environment_is_the_guests_alone(shell):
    """Those that QEMU or the host's loader would read pass through untouched."""
    variables = ["A=1,2", "QEMU_CPU=none", "LD_PRELOAD=", "QEMU_STRACE=1", "B=é\tc"]
    seen = shell(f"env -i {shlex.join(variables)} env", "-E", "C=3")
    assert seen.splitlines() == variables


def test_no_descriptor_or_name_leaks(shell):
    assert shell("ls /proc/self/fd; cat /proc/self/comm; readlink /proc/self/exe"
                 ).replace(str(dependency("riscv64_programs")), "").split() == [
        "0", "1", "2", "3", "cat", "/usr/bin/readlink"]


def test_a_host_program_runs_on_the_host(shell, tmp_path):
    shutil.copy("/usr/bin/uname", tmp_path / "host")
    assert shell("uname -m; ./host -m").split() == ["riscv64", platform.machine()]


def test_each_program_has_its_profile_and_log(shell, tmp_path):
    shutil.copy(BUILD / "lib/qemu-ime/libprofile.so", tmp_path)
    shell("cd /; exec env $OLDPWD/app", "-plugin", "./libprofile.so,json=profile",
          "-d", "strace", "-D", "log")
    assert sorted(json.loads(file.read_text())["program"].split("/")[-1]
                  for file in tmp_path.glob("profile*")) == ["app", "dash", "env"]
    assert ["execve(" in file.read_text()
            for file in sorted(tmp_path.glob("log*"))] == [True, True, False]
