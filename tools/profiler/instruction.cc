// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/instruction.h"

#include <cstring>

#include "target-riscv-smt/decode/insn.h"
#include "target-riscv-vector/insn/insn.h"

namespace profiler {
namespace {

enum Opcode {
  kLoad = 0x03,
  kLoadFp = 0x07,
  kStore = 0x23,
  kStoreFp = 0x27,
  kAtomic = 0x2f,
};

uint32_t WordOf(const qemu_plugin_insn* insn) {
  uint32_t word = 0;
  qemu_plugin_insn_data(insn, &word, sizeof(word));
  return GUINT32_FROM_LE(word);
}

qemu_plugin_register* FindRegister(const char* name) {
  g_autoptr(GArray) registers = qemu_plugin_get_registers();
  for (unsigned i = 0; i < registers->len; ++i) {
    const auto& reg = g_array_index(registers, qemu_plugin_reg_descriptor, i);
    if (strcmp(reg.name, name) == 0) {
      return reg.handle;
    }
  }
  return nullptr;
}

// Threads differ in VLEN and may change it, but a block serves only cores like
// the one that translates it.
unsigned VlenbOfBlock() {
  static qemu_plugin_register* const csr = FindRegister("vlenb");
  g_autoptr(GByteArray) value = g_byte_array_new();
  // Its low byte comes first, and holds any VLEN up to 1024.
  return csr != nullptr && qemu_plugin_read_register(csr, value)
             ? value->data[0]
             : 0;
}

}  // namespace

Counts CountsOf(const qemu_plugin_insn* insn) {
  const uint32_t word = WordOf(insn);
  if (SmtInsn matrix; smt_decode(word, &matrix)) {
    Counts counts =
        smt_is_pack(&matrix)
            ? Counts{.packs = 1}
            : Counts{.matrix = 1, .macs = smt_macs(&matrix, VlenbOfBlock())};
    counts.mnemonics[std::string("smt.") + matrix.name] = 1;
    return counts;
  }
  RvvInsn vector;
  return rvv_decode(word, &vector) && vector.kind != RVV_SCALAR_FLOAT
             ? Counts{.vector = 1}
             : Counts{.scalar = 1};
}

bool MayLeaveBlock(const qemu_plugin_insn* insn) {
  const uint32_t word = WordOf(insn);
  const uint32_t opcode = word & 0x7f;
  if (qemu_plugin_insn_size(insn) == 2) {
    // The compressed loads and stores.
    const uint32_t funct3 = word >> 13;
    return word % 2 == 0 && funct3 != 0 && (funct3 != 4 || word % 4 == 0);
  }
  if (RvvInsn vector; rvv_decode(word, &vector)) {
    return vector.kind == RVV_CONFIGURE || rvv_is_access(&vector);
  }
  return opcode == kLoad || opcode == kLoadFp || opcode == kStore ||
         opcode == kStoreFp || opcode == kAtomic;
}

}  // namespace profiler
