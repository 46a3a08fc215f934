# SPDX-License-Identifier: GPL-2.0-or-later

toolchains = []
foreach name : ['riscv64.cmake', 'riscv64.meson.ini']
  toolchains += configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      # Every core has the K1's extensions.
      'MARCH': import('keyval').load(files('march.conf')[0])['march_k1'],
      # This one is for the user's meson to fill in.
      'DIRNAME': '@DIRNAME@',
    },
  )
endforeach
