# SPDX-License-Identifier: GPL-2.0-or-later
project(
  'qemu-ime', 'c', 'cpp',
  version: '0.1.0',
  license: 'GPL-2.0-or-later',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20', 'cpp_eh=none', 'cpp_rtti=false', 'warning_level=2',
    'optimization=2', 'debug=false', 'b_ndebug=true',
  ],
)

build_dir = meson.project_build_root()
tool_env = {'IME_BUILD_DIR': build_dir}
top = include_directories('.')

run_command('scripts/lib/deps.py', 'highway', 'qemu', env: tool_env, check: true)

# The kernels. They are compiled here because QEMU's build imposes its own C++
# flags, and each emulator links the library.

highway = build_dir / 'deps/highway'
kernel_args = [
  # Relative, so that ccache can serve another checkout.
  '-isystem', 'deps/highway',
  # No result may depend on the compiler fusing a multiply and an add.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-strict-aliasing',
  '-Wno-missing-field-initializers',
  # A target without kernels leaves their parts unused.
  '-Wno-unused',
  '-DHWY_WANT_AVX3_DL',
]
if host_machine.cpu_family() == 'x86_64'
  # Tuned for no CPU in particular, clang splits each table lookup in two.
  kernel_args += '-mtune=skylake'
endif

# The kernels need vector sizes that are known at compile time, and gain nothing
# from the last four. The many vector kernels are built for fewer targets still.
unused_targets = 'HWY_ALL_SVE|HWY_RVV|HWY_SSSE3|HWY_SSE4|HWY_AVX3_ZEN4|HWY_AVX3_SPR'
vector_args = kernel_args + [
  '-DHWY_DISABLED_TARGETS=(' + unused_targets + '|HWY_AVX3|HWY_NEON|HWY_NEON_BF16)',
]
kernel_args += [
  '-DHWY_DISABLED_TARGETS=(' + unused_targets + ')',
  # This inline function depends on the targets, and at -O0 the linker keeps one.
  '-DGetIndex=GetIndexAmongAllTargets',
]

simd_sources = files(
  'simd/dispatch.cc', highway / 'hwy/targets.cc', highway / 'hwy/per_target.cc',
)
vector_sources = []
foreach name : [
  'float', 'integer', 'fixed_point', 'widening', 'convert', 'compare', 'reduce',
  'permute', 'copy', 'memory', 'scalar', 'crypto', 'mask', 'kernels',
]
  vector_sources += files('target-riscv-vector/kernels' / name + '.cc')
endforeach

description_sources = files(
  'target-riscv-vector/insn/decode.cc', 'target-riscv-vector/insn/operands.cc',
)
subdir('target-riscv-smt/decode')

vector_kernels = static_library(
  'vector-kernels', vector_sources,
  cpp_args: vector_args,
  gnu_symbol_visibility: 'hidden',
)
tile_sources = files('target-riscv-smt/tiles/tiles.cc')
other_kernel_sources = simd_sources + description_sources + tile_sources + files(
  'target-arm-fdot/host/kernels.cc',
)
kernels = static_library(
  'kernels', other_kernel_sources,
  cpp_args: kernel_args,
  link_whole: [vector_kernels, matrix_description],
  gnu_symbol_visibility: 'hidden',
)

subdir('target-riscv-vector/compiler')

# The emulators. QEMU's own build knows what is stale, so it is always asked.

qemu_build = find_program('scripts/lib/qemu_build.py')
emulators = {}
foreach name, how : {
  'qemu-riscv64': ['ime', 'qemu-riscv64', 'bin/qemu-riscv64'],
  'qemu-system-riscv64': ['ime', 'qemu-system-riscv64', 'bin/qemu-system-riscv64'],
  'qemu-aarch64': ['ime', 'qemu-aarch64', 'bin/qemu-aarch64'],
  'qemu-riscv64-static': ['static', 'qemu-riscv64', 'bin/qemu-riscv64-static'],
  'stock-riscv64': ['stock', 'qemu-riscv64', 'stock/qemu-riscv64'],
  'stock-aarch64': ['stock', 'qemu-aarch64', 'stock/qemu-aarch64'],
}
  emulators += {name: custom_target(
    name,
    output: name,
    command: [
      qemu_build, how[0], how[1], build_dir / how[2],
      '--kernels', kernels,
      '--version', meson.project_name() + ' ' + meson.project_version(),
    ],
    env: tool_env,
    console: true,
    build_always_stale: true,
    build_by_default: how[0] != 'stock',
  )}
endforeach

subdir('tools')

meson.add_install_script('scripts/lib/install.py', build_dir)

subdir('tests')
