# SPDX-License-Identifier: GPL-2.0-or-later

ggml = {}
foreach flavour : ['ime', 'rvv', 'native']
  ggml += {flavour: custom_target(
    'ggml-' + flavour,
    output: 'ggml-' + flavour,
    command: [find_program('../scripts/lib/ggml_build.py'), flavour],
    env: tool_env,
    depends: [placed['header'], placed['cmake-toolchain']],
    console: true,
    build_always_stale: true,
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

test_programs = [tiles_test, tiles_test_sanitized, ggml['ime']]
alias_target('test-programs', test_programs)

foreach suite : ['tcg', 'ggml', 'kernels', 'header', 'cpus', 'run', 'setup']
  test(
    suite,
    find_program('/usr/bin/python3'),
    args: [
      '-m', 'pytest', '-q', '-p', 'no:cacheprovider',
      '--junitxml', build_dir / 'test-results' / suite + '.xml',
      files('suite/test_' + suite + '.py'),
    ],
    env: tool_env,
    depends: test_programs + [
      emulators['qemu-riscv64'], emulators['qemu-system-riscv64'], emulators['qemu-aarch64'],
    ],
    timeout: 1200,
  )
endforeach
alias_target('bench-programs', emulators['stock-riscv64'], ggml['ime'], ggml['rvv'], ggml['native'])
