// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/instruction.h"

#include <atomic>
#include <map>
#include <string_view>

namespace profiler {
namespace {

enum Opcode {
  kLoad = 0x03,
  kLoadFp = 0x07,
  kStore = 0x23,
  kStoreFp = 0x27,
  kCustom1 = 0x2b,
  kAtomic = 0x2f,
  kVector = 0x57,
  kVectorCrypto = 0x77,
};

uint32_t WordOf(const qemu_plugin_insn* insn) {
  uint32_t word = 0;
  qemu_plugin_insn_data(insn, &word, sizeof(word));
  return GUINT32_FROM_LE(word);
}

bool IsVector(uint32_t word) {
  const uint32_t opcode = word & 0x7f;
  const uint32_t width = word >> 12 & 7;
  return opcode == kVector || opcode == kVectorCrypto ||
         ((opcode == kLoadFp || opcode == kStoreFp) &&
          (width == 0 || width > 4));
}

// Every element of A meets each of B's columns. A sparse A counts as its kept
// half, which is one register too.
uint64_t MacsOf(std::string_view text, uint64_t vlenb) {
  const uint64_t columns = vlenb == 32 ? 4 : 8;
  const uint64_t bits = text.starts_with("smt.vfw") ? 16
                        : text.ends_with("i4")      ? 4
                                                    : 8;
  return vlenb * 8 / bits * columns;
}

std::atomic<bool> places_are_stale;

}  // namespace

Counts CountsOf(const qemu_plugin_insn* insn, uint64_t vlenb) {
  const uint32_t word = WordOf(insn);
  g_autofree char* disassembly =
      (word & 0x7f) == kCustom1 ? qemu_plugin_insn_disas(insn) : nullptr;
  const std::string text = disassembly != nullptr ? disassembly : "";
  if (!text.starts_with("smt.")) {
    return IsVector(word) ? Counts{.vector = 1} : Counts{.scalar = 1};
  }
  Counts counts = text.find("pack") != std::string::npos
                      ? Counts{.packs = 1}
                      : Counts{.matrix = 1, .macs = MacsOf(text, vlenb)};
  counts.mnemonics[text.substr(0, text.find(' '))] = 1;
  return counts;
}

bool MayLeaveBlock(const qemu_plugin_insn* insn) {
  const uint32_t word = WordOf(insn);
  const uint32_t opcode = word & 0x7f;
  if (qemu_plugin_insn_size(insn) == 2) {
    // The compressed loads and stores.
    const uint32_t funct3 = word >> 13;
    return word % 2 == 0 && funct3 != 0 && (funct3 != 4 || word % 4 == 0);
  }
  const bool is_vsetvl = opcode == kVector && (word >> 12 & 7) == 7;
  return is_vsetvl || opcode == kLoad || opcode == kLoadFp ||
         opcode == kStore || opcode == kStoreFp || opcode == kAtomic;
}

SmtPlace PlaceInProcess(const qemu_plugin_tb* block) {
  // By the host's page, the place of its start.
  static auto& pages = *new std::map<uintptr_t, SmtPlace>;
  if (places_are_stale.exchange(false)) {
    pages.clear();
  }
  const void* code = qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, 0));
  const auto host = reinterpret_cast<uintptr_t>(code);
  const auto [page, is_new] = pages.try_emplace(host / kPageSize);
  if (is_new) {
    page->second = smt_place_of(code);
    page->second.address -= host % kPageSize;
  }
  return {page->second.file, page->second.address + host % kPageSize};
}

void ForgetPlaces() { places_are_stale = true; }

SmtPlace PlaceInFiles(const qemu_plugin_tb* block,
                      const std::vector<std::string>& files) {
  const uint64_t start = qemu_plugin_tb_vaddr(block);
  const auto* last =
      qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);
  const uint64_t size =
      qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last) - start;
  g_autoptr(GByteArray) page = g_byte_array_new();
  SmtPlace place = {};
  if (!files.empty() && qemu_plugin_read_memory_vaddr(start - start % kPageSize,
                                                      page, kPageSize)) {
    for (size_t i = 0; i < files.size() && place.file == nullptr; ++i) {
      place = smt_place_in(files[i].c_str(), start, size, page->data);
    }
  }
  return place;
}

Function FunctionAt(SmtPlace place) {
  const SmtSymbol symbol = smt_symbol_at(place);
  return {symbol.file != nullptr ? symbol.file : "",
          symbol.function != nullptr ? symbol.function : ""};
}

}  // namespace profiler
