// SPDX-License-Identifier: GPL-2.0-or-later
// Prints the mnemonic of each hexadecimal word on its input, or "-".

#include <iostream>

#include "target-riscv-vector/insn/insn.h"

int main() {
  for (uint32_t word = 0; std::cin >> std::hex >> word;) {
    RvvInsn insn;
    std::cout << (rvv_decode(word, &insn) ? rvv_mnemonic(&insn).text : "-")
              << '\n';
  }
}
