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

subdir('kernels')

alias_target(
  'test-programs', kernel_tests, emulators['stock-riscv64'], ggml['ggml-ime'],
)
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
# These need a long download or a recent kernel, so scripts/test runs them by name.
extra = ['llama', 'binfmt']
# The longest come first.
foreach suite : [
  'package', 'tcg', 'vector', 'linux', 'loops', 'boot', 'ggml', 'fdot', 'kernels', 'run',
  'profile', 'gdb', 'children', 'board', 'snapshot', 'explain', 'disassembly',
  'header', 'cpus', 'setup', 'streams', 'share', 'deps',
] + extra
  test(
    suite, python,
    args: [
      '-m', 'pytest', '-q', '-p', 'no:cacheprovider',
      '--junitxml', build_dir / 'test-results' / suite + '.xml',
      meson.current_source_dir() / 'suite/test_' + suite + '.py',
    ],
    suite: suite in extra ? 'extra' : [],
    env: tool_env,
    timeout: 1200,
  )
endforeach
