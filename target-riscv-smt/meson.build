# SPDX-License-Identifier: GPL-2.0-or-later
# QEMU's build reads this file, as target/riscv/smt/meson.build.

riscv_ss.add(files(
  'cpu/boards.c',
  'cpu/device_tree.c',
  'cpu/models.c',
  'cpu/properties.c',
  'decode/disas.c',
  'decode/legality.c',
  'explain/describe.c',
  'explain/review.c',
  'explain/traps.c',
))

riscv_system_ss.add(files(
  'system/machine.c',
  'system/mcpm.c',
  'system/snapshot.c',
))

riscv_user_ss = ss.source_set()
riscv_user_ss.add(when: 'CONFIG_LINUX_USER', if_true: files(
  meson.project_source_root() / 'target/riscv/symbols/descriptors.c',
  meson.project_source_root() / 'target/riscv/symbols/symbols.c',
  meson.project_source_root() / 'target/riscv/symbols/static_libelf.c',
  'user/exec.c',
  'user/file_calls.c',
  'user/file_table.c',
  'user/harts.c',
  'user/hwprobe.c',
  'user/limits.c',
  'user/paths.c',
  'user/program.c',
  'user/syscall.c',
  'user/tcm.c',
  'user/tree.c',
  'user/vector_state.c',
))
# Linked statically, since each shared library slows the emulator's start.
riscv_user_ss.add(dependency('libelf', static: true))
target_user_arch += {'riscv': riscv_user_ss}
