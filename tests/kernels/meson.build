# SPDX-License-Identifier: GPL-2.0-or-later
# Each test of the kernels, as NAME-test with the kernels that the emulators
# link, as NAME-test-sanitized, and as NAME-test-arm for qemu-aarch64 to run.

tcg = meson.project_source_root() / 'tests-tcg'
model_sources = files(
  tcg / 'model/encoding.c', tcg / 'model/execute.c', tcg / 'model/random.c',
)
drivers = {
  'tiles': files('tiles_test.cc'),
  'vector': files('vector_test.cc'),
  'memory': files('memory_test.cc'),
  'fdot': files('fdot_runner.cc', tcg / 'fdot/fdot.c', tcg / 'fdot/model.c'),
}

# These are built with clang, whatever CC is: FDOT's model needs _BitInt, and
# the same compiler makes Arm code.
clang = find_program('clang++-22', required: false, disabler: true)
ccache = find_program('ccache', required: false)
compile = ccache.found() ? [ccache, clang] : [clang]
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
arm = ['--target=aarch64-linux-gnu']
# The flags to compile, and to link.
flavours = {
  '': [['-O2'], []],
  '-sanitized': [sanitizers + ['-O0'], sanitizers],
  '-arm': [arm + ['-O1', '-mtune=generic'], arm + ['--ld-path=ld.lld-22', '-static']],
}
common = ['-w', '-I', meson.project_source_root(), '-I', tcg]
languages = {
  'c': ['-x', 'c', '-Xclang', '-fexperimental-max-bitint-width=512'],
  'cc': ['-std=c++20', '-fno-exceptions'],
}

fs = import('fs')
kernel_tests = []
foreach flavour, flags : flavours
  # A name, its sources, and their arguments.
  groups = [['model', model_sources, []]]
  foreach name, sources : drivers
    groups += [[name, sources, kernel_args]]
  endforeach
  if flavour != ''
    groups += [
      ['kernels', other_kernel_sources, kernel_args],
      ['vector-kernels', vector_sources, vector_args],
    ]
  endif

  objects = {'kernels': [kernels], 'vector-kernels': []}
  foreach group : groups
    compiled = []
    foreach source : group[1]
      compiled += custom_target(
        input: source,
        output: group[0] + flavour + '-@BASENAME@.o',
        depfile: group[0] + flavour + '-@BASENAME@.d',
        command: [
          compile, languages[fs.name(source).split('.')[-1]], common, group[2],
          flags[0], '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
        ],
      )
    endforeach
    objects += {group[0]: compiled}
  endforeach

  foreach name, _ : drivers
    kernel_tests += custom_target(
      input: [
        objects[name], objects['model'], objects['kernels'], objects['vector-kernels'],
      ],
      output: name + '-test' + flavour,
      command: [clang, flags[1], '@INPUT@', '-o', '@OUTPUT@'],
    )
  endforeach
endforeach

kernel_tests += executable(
  'describe', 'describe.cc',
  include_directories: top,
  link_with: kernels,
  build_by_default: false,
)
