# SPDX-License-Identifier: GPL-2.0-or-later
# QEMU's build reads this file, as target/arm/fdot/meson.build.

arm_ss.add(when: 'TARGET_AARCH64', if_true: [
  files('fdot.c'),
  declare_dependency(link_args: meson.project_source_root() / 'ime-kernels.a'),
])
