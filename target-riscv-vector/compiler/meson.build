# SPDX-License-Identifier: GPL-2.0-or-later
# libloops.so: the compiler of hot loops, with LLVM and the kernels' bitcode.

llvm_config = find_program('llvm-config-22', required: false, disabler: true)
loop_clang = find_program('clang++-22', required: false, disabler: true)
if not llvm_config.found() or not loop_clang.found()
  warning('hot loops will not be compiled: that needs LLVM 22 and its clang')
  loop_compiler = []
  subdir_done()
endif

llvm_args = ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()]
llvm_libraries = {}
foreach how, parts : {
  'shared': [],
  'static': [
    'orcjit', 'native', 'instcombine', 'scalaropts', 'vectorize', 'linker', 'bitwriter',
  ],
}
  llvm_libraries += {how: run_command(
    llvm_config, '--link-' + how, '--ldflags', '--libs', parts, check: true,
  ).stdout().split()}
endforeach

make_blobs = executable(
  'make-blobs', 'make_blobs.cc',
  cpp_args: llvm_args,
  include_directories: top,
  link_args: llvm_libraries['shared'],
  override_options: ['optimization=0'],
)

# A host with no kernels for vectors runs no hot loops either.
bitcode_args = vector_args + [
  '-std=c++20', '-O1', '-w', '-fPIC', '-fvisibility=hidden', '-fno-exceptions', '-fno-rtti',
  '-DNDEBUG', '-DSIMD_IN_LOOP',
  # Relative, so that ccache can serve another checkout.
  '-I', '@SOURCE_ROOT@',
]
ccache = find_program('ccache', required: false)
blobs = []
foreach source : vector_sources + tile_sources
  bitcode = custom_target(
    input: source,
    output: '@BASENAME@.bc',
    depfile: '@BASENAME@.d',
    command: [
      ccache.found() ? ccache : [], loop_clang, bitcode_args, '-emit-llvm', '-MD', '-MF',
      '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
  replaced = custom_target(
    input: bitcode,
    output: '@BASENAME@-blobs.bc',
    command: [make_blobs, '@INPUT@', '@OUTPUT@'],
  )
  blobs += custom_target(
    input: replaced,
    output: '@BASENAME@.o',
    command: [loop_clang, '-O1', '-fPIC', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach

loop_support = static_library(
  'loop-support', simd_sources + description_sources,
  cpp_args: kernel_args,
  include_directories: top,
  gnu_symbol_visibility: 'hidden',
)

loop_compiler = shared_module(
  'loops',
  'bytes.cc',
  'calls.cc',
  'compiler.cc',
  'edges.cc',
  'faults.cc',
  'frame.cc',
  'host.cc',
  'lower.cc',
  'promote.cc',
  'scalar_ops.cc',
  'specialise.cc',
  blobs,
  cpp_args: llvm_args,
  include_directories: top,
  link_with: loop_support,
  link_args: llvm_libraries['static'] + [
    '-lz', '-lzstd', '-fuse-ld=lld-22', '-Wl,--no-undefined,--gc-sections,--exclude-libs=ALL',
    '-Wl,--wrap=__cxa_atexit',
  ],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=1'],
)
