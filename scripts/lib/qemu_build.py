#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Drive QEMU's own build for meson.build, and put the result in place."""

import argparse
import shutil
from pathlib import Path

from common import link, locked, main, run, say, stamp_is
from deps import obtain
from qemu_tree import prepare, series, work_dir

COMMON = [
    "--python=/usr/bin/python3", "--disable-download", "--disable-containers",
    "--without-default-features", "--disable-install-blobs",
    "--disable-werror", "--disable-debug-info",
]
FLAVOURS = {
    "ime": [
        "--target-list=riscv64-linux-user,riscv64-softmmu,aarch64-linux-user",
        "--enable-plugins", "--enable-fdt=system", "--enable-slirp",
        "--enable-virtfs", "--enable-attr",
    ],
    # For binfmt. A static QEMU cannot load plugins.
    "static": ["--target-list=riscv64-linux-user", "--static"],
    # The peer of the benchmarks.
    "stock": ["--target-list=riscv64-linux-user,aarch64-linux-user",
              "--enable-plugins"],
}
# configure looks for these once, and without them check-tcg runs less.
TEST_TOOLS = ["riscv64-linux-gnu-gcc", "gdb-multiarch"]

# What the virt machine loads by default, from Debian's packages.
FIRMWARE = {
    "opensbi-riscv64-generic-fw_dynamic.bin":
        "usr/lib/riscv64-linux-gnu/opensbi/generic/fw_dynamic.bin",
    "efi-virtio.rom": "usr/share/qemu/efi-virtio.rom",
}


def python_path(release: Path, work: Path) -> dict[str, str]:
    if any((release / "python/wheels").glob("meson*")):
        return {}
    if not (work / "python").exists():
        shutil.rmtree(work / "python.partial", ignore_errors=True)
        shutil.copytree(obtain("python") / "usr/lib/python3/dist-packages",
                        work / "python.partial").rename(work / "python")
    return {"PYTHONPATH": str(work / "python")}


def configure(tree: Path, objects: Path, options: list[str],
              env: dict[str, str]) -> None:
    stamp = objects / ".configured"
    wanted = repr([options, [shutil.which(tool) for tool in TEST_TOOLS]])
    if stamp_is(stamp, wanted):
        return
    say("Configuring QEMU (about half a minute)")
    stamp.unlink(missing_ok=True)
    objects.mkdir(exist_ok=True)
    run([tree / "configure", *options],
        "QEMU's configure failed. Install what it misses (scripts/build does "
        "so on Debian) and run the command again.",
        cwd=objects, env=env, quiet=True)
    stamp.write_text(wanted)


def copy_if_newer(source: Path, copy: Path) -> None:
    if not copy.exists() or copy.stat().st_mtime != source.stat().st_mtime:
        copy.parent.mkdir(parents=True, exist_ok=True)
        # Renaming leaves a running emulator its old file.
        partial = copy.with_name(f".{copy.name}")
        shutil.copy2(source, partial)
        partial.replace(copy)


def copy_archive(thin: Path, copy: Path) -> None:
    """Meson's archive only names its members, so a copy must take them in."""
    if not copy.exists() or copy.stat().st_mtime < thin.stat().st_mtime:
        partial = copy.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        members = run(["ar", "t", thin], f"{thin} is damaged.", quiet=True)
        run(["ar", "qcs", partial, *members.splitlines()],
            f"Copying {thin} failed.")
        partial.replace(copy)


def place_firmware(*folders: Path) -> None:
    for name, path in FIRMWARE.items():
        for folder in folders:
            copy_if_newer(obtain("firmware") / path, folder / name)


def cli() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flavour", choices=FLAVOURS)
    parser.add_argument("target", help="one of QEMU's ninja targets")
    parser.add_argument("output", type=Path)
    parser.add_argument("--kernels", type=Path)
    parser.add_argument("--version")
    args = parser.parse_args()

    work = work_dir()
    with locked(work / "lock"):
        release = obtain("qemu")
        options = COMMON + FLAVOURS[args.flavour]
        if args.flavour == "stock":
            # The first patch only lets Debian's tarball build.
            tree = prepare(release, work / "stock", series()[:1])
        else:
            tree = prepare(release, work / "ours", series())
            copy_archive(args.kernels.resolve(), tree / "ime-kernels.a")
            options.append(f"--with-pkgversion={args.version}")
        objects = tree.with_name(args.flavour)
        # QEMU's build takes its compilers from here too, and needs gcc's.
        env = python_path(release, work) | {"CC": "cc", "CXX": "c++"}
        configure(tree, objects, options, env)
        run(["ninja", args.target], f"Building {args.target} failed.",
            cwd=objects, env=env)
        copy_if_newer(objects / args.target, args.output)
        if args.flavour == "ime":
            # check-tcg runs the emulators where they were built.
            link(objects.with_name("lib"), args.output.parents[1] / "lib")
        if "system" in args.target:
            place_firmware(args.output.parents[1] / "share/qemu",
                           objects / "qemu-bundle/usr/local/share/qemu")


if __name__ == "__main__":
    main(cli)
