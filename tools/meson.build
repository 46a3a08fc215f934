# SPDX-License-Identifier: GPL-2.0-or-later
# What users take from the build besides the emulators, in the same places as
# in an installed tree.

header = custom_target(
  input: [forms['json'], 'include/operands.s'],
  output: 'spacemit-ime.h',
  command: [find_program('include/make_header.py'), '@INPUT@', '@OUTPUT@'],
)

profiler = shared_module(
  'profile',
  'profiler/counting.cc',
  'profiler/exec.cc',
  'profiler/instruction.cc',
  'profiler/output.cc',
  'profiler/places.cc',
  'profiler/plugin.cc',
  'profiler/report.cc',
  'profiler/standard_error.cc',
  'symbols/descriptors.c',
  'symbols/symbols.c',
  description_sources,
  c_args: '-D_GNU_SOURCE',
  cpp_args: ['-isystem', 'deps/qemu/include/plugins', '-Wno-missing-field-initializers'],
  include_directories: top,
  link_with: matrix_description,
  dependencies: [dependency('glib-2.0'), dependency('libelf'), dependency('nlohmann_json')],
  gnu_symbol_visibility: 'hidden',
)

tcm_library = custom_target(
  input: 'tcm/spine_tcm.cc',
  output: 'libspine_tcm.so',
  depend_files: 'tcm/linux.h',
  command: [
    find_program('clang++-22', 'clang++'), '--target=riscv64-linux-gnu', '-march=rv64gc',
    '-std=c++20', '-O2', '-Wall', '-ffreestanding', '-fno-exceptions', '-fPIC',
    '-I', meson.project_source_root(), '-fuse-ld=lld', '-nostdlib', '-shared',
    '-Wl,--no-undefined,-soname,libspine_tcm.so', '@INPUT@', '-o', '@OUTPUT@',
  ],
)

subdir('toolchains')

placed = {}
foreach name, how : {
  'header': [header, 'include'],
  'profiler': [profiler, 'lib/qemu-ime'],
  'loop-compiler': [loop_compiler, 'lib/qemu-ime'],
  'tcm': [tcm_library, 'lib/qemu-ime/riscv64'],
  'gdb-script': [['gdb/ime_gdb.py', forms['json']], 'share/qemu-ime'],
  'toolchains': [toolchains, 'share/qemu-ime'],
}
  placed += {name: custom_target(
    name + '.stamp',
    input: how[0],
    output: name + '.stamp',
    command: ['install', '-D', '-m644', '-t', build_dir / how[1], '@INPUT@'],
    capture: true,
    build_by_default: true,
  )}
  alias_target(name, placed[name])
endforeach
