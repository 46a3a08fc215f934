# SPDX-License-Identifier: GPL-2.0-or-later
# A CMake toolchain file: builds for SpacemiT's cores with the assembler header
# included, and has ctest run the programs in the emulator.

set(IME_CPU spacemit-a100 CACHE STRING "The -cpu option of the emulator")
set(IME_MARCH rv64gcv_zba_zbb_zbs_zfh_zvfh CACHE STRING "The -march option")
set(IME_SYSROOT /usr/riscv64-linux-gnu CACHE PATH "The guest's libraries")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES IME_CPU IME_MARCH IME_SYSROOT)
get_filename_component(IME_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(CMAKE_CROSSCOMPILING_EMULATOR
    "${IME_PREFIX}/bin/qemu-riscv64" -cpu "${IME_CPU}" -L "${IME_SYSROOT}")

if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET riscv64-linux-gnu)
  set(CMAKE_${language}_FLAGS_INIT
      "-march=${IME_MARCH} -include \"${IME_PREFIX}/include/spacemit-ime.h\"")
endforeach()
if(CMAKE_C_COMPILER MATCHES "clang(-[0-9]+)?$")
  foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "--ld-path=ld.lld${CMAKE_MATCH_1}")
  endforeach()
endif()

set(CMAKE_FIND_ROOT_PATH "${IME_SYSROOT}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
