# SPDX-License-Identifier: GPL-2.0-or-later

ggml_build = find_program('../scripts/lib/ggml_build.py')
ggml = {}
foreach use : ['ggml', 'llama']
  foreach flavour : ['ime', 'rvv', 'native']
    name = use + '-' + flavour
    ggml += {name: custom_target(
      name,
      output: name,
      command: [ggml_build, use, flavour],
      env: tool_env,
      depends: [placed['header'], placed['toolchains']],
      console: true,
      build_always_stale: true,
      build_by_default: false,
    )}
  endforeach
endforeach

tiles_test_sources = files(
  'kernels/tiles_test.cc', '../tests-tcg/model/encoding.c',
  '../tests-tcg/model/execute.c', '../tests-tcg/model/random.c',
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
  cpp_args: kernel_args + sanitizers + ['-O0'],
  link_args: sanitizers,
  include_directories: top,
  build_by_default: false,
)

alias_target('test-programs', tiles_test, tiles_test_sanitized, ggml['ggml-ime'])
alias_target(
  'bench-programs',
  emulators['stock-riscv64'], emulators['stock-aarch64'],
  ggml['ggml-ime'], ggml['ggml-rvv'], ggml['ggml-native'],
  ggml['llama-ime'], ggml['llama-rvv'], ggml['llama-native'],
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
