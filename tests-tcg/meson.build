# SPDX-License-Identifier: GPL-2.0-or-later

ggml = {}
foreach flavour : ['ime', 'rvv', 'native']
  ggml += {flavour: custom_target(
    'ggml-' + flavour,
    output: 'ggml-' + flavour,
    command: [find_program('../scripts/lib/ggml_build.py'), flavour],
    env: tool_env,
    depends: [placed['header'], placed['toolchains']],
    console: true,
    build_always_stale: true,
    build_by_default: false,
  )}
endforeach

tiles_test_sources = files(
  'kernels/tiles_test.cc', 'model/encoding.c', 'model/execute.c', 'model/random.c',
)
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']

tiles_test = executable(
  'tiles-test', tiles_test_sources,
  cpp_args: kernel_args,
  include_directories: top,
  link_with: kernels,
  build_by_default: false,
)
tiles_test_sanitized = executable(
  'tiles-test-sanitized', tiles_test_sources, simd_sources, tile_sources,
  cpp_args: kernel_args + sanitizers + ['-O1'],
  link_args: sanitizers,
  include_directories: top,
  build_by_default: false,
)

alias_target('test-programs', tiles_test, tiles_test_sanitized, ggml['ime'])
alias_target(
  'bench-programs',
  emulators['stock-riscv64'], emulators['stock-aarch64'],
  ggml['ime'], ggml['rvv'], ggml['native'],
)

# Meson builds what a test depends on by default, and these need cross
# compilers. So the first test builds them.
test(
  'test-programs', find_program('ninja'),
  args: ['-C', build_dir, 'all', 'test-programs'],
  priority: 100,
  is_parallel: false,
  timeout: 0,
)

python = find_program('/usr/bin/python3')
# The longest come first.
foreach suite : [
  'package', 'tcg', 'linux', 'boot', 'ggml', 'fdot', 'kernels', 'run', 'profile',
  'gdb', 'snapshot', 'explain', 'disassembly', 'header', 'cpus', 'setup',
]
  test(
    suite, python,
    args: [
      '-m', 'pytest', '-q', '-p', 'no:cacheprovider',
      '--junitxml', build_dir / 'test-results' / suite + '.xml',
      meson.current_source_dir() / 'suite/test_' + suite + '.py',
    ],
    env: tool_env,
    timeout: 1200,
  )
endforeach
