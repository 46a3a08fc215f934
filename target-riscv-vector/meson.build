# SPDX-License-Identifier: GPL-2.0-or-later
# QEMU's build reads this file, as target/riscv/vector/meson.build.

riscv_ss.add(files(
  'loops/capture.c',
  'loops/compile.c',
  'loops/enter.c',
  'loops/heads.c',
  'loops/nodes.c',
  'loops/profile.c',
  'loops/property.c',
  'loops/record.c',
  'loops/region.c',
  'loops/sample.c',
  'loops/traps.c',
  'memory/guest_memory.c',
))

# The C++ kernels, which the top-level meson.build compiles.
riscv_ss.add(declare_dependency(
  compile_args: get_option('prefer_static') ? ['-DRVV_STATIC_EMULATOR'] : [],
  link_args: meson.project_source_root() / 'ime-kernels.a'))
