# SPDX-License-Identifier: GPL-2.0-or-later
# The top-level meson.build reads this file. The tools link the description too.

forms = {}
foreach kind, output : {'c': 'xsmtvdot-forms.inc', 'json': 'xsmtvdot.json'}
  forms += {kind: custom_target(
    output: output,
    depend_files: 'xsmtvdot.decode',
    command: [find_program('forms.py'), build_dir / 'deps/qemu', '@OUTPUT@'],
  )}
endforeach

matrix_description = static_library(
  'matrix-description', 'decode.c', forms['c'],
  gnu_symbol_visibility: 'hidden',
)
