# SPDX-License-Identifier: GPL-2.0-or-later
# QEMU's build reads this file, as target/riscv/smt/meson.build.

riscv_ss.add(files(
  'cpu/models.c',
  'cpu/properties.c',
  'decode/disas.c',
  'decode/legality.c',
  'explain/describe.c',
  'explain/review.c',
  'explain/traps.c',
))

riscv_system_ss.add(files('cpu/spacemit_csr.c'))

riscv_user_ss = ss.source_set()
riscv_user_ss.add(when: 'CONFIG_LINUX_USER', if_true: files(
  meson.project_source_root() / 'target/riscv/symbols/descriptors.c',
  meson.project_source_root() / 'target/riscv/symbols/symbols.c',
  'user/board_files.c',
  'user/board_harts.c',
  'user/board_vector.c',
))
# Linked statically, since each shared library slows the emulator's start.
riscv_user_ss.add(dependency('libelf', static: true))
target_user_arch += {'riscv': riscv_user_ss}
