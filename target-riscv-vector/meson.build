# SPDX-License-Identifier: GPL-2.0-or-later
# QEMU's build reads this file, as target/riscv/vector/meson.build.

riscv_ss.add(files('memory/guest_memory.c'))

# The C++ kernels, which the top-level meson.build compiles.
riscv_ss.add(declare_dependency(
  link_args: meson.project_source_root() / 'ime-kernels.a'))
