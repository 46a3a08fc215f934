// SPDX-License-Identifier: GPL-2.0-or-later
// Every tile kernel against the model, on each Highway target of this host.

#include <cstdio>
#include <cstring>
#include <vector>

#include "target-riscv-smt/tiles/tiles.h"
#include "tests-tcg/model/model.h"
#include "tests/kernels/targets.h"

namespace {

SmtOp OpOf(const Instruction& insn) {
  switch (insn.kind) {
    case KIND_DOT:
      return SMT_DOT;
    case KIND_SPARSE:
      return SMT_SPARSE;
    case KIND_SCALED:
      return SMT_SCALED;
    case KIND_FLOAT:
      return SMT_FLOAT;
    case KIND_PACK:
      return SMT_PACK;
    case KIND_UNPACK:
      return SMT_UNPACK;
    case KIND_NARROW:
      return insn.saturate ? SMT_NARROW_SAT : SMT_NARROW;
    default:
      return insn.saturate ? SMT_NARROW4_SAT : SMT_NARROW4;
  }
}

// Each operand gets an allocation of its exact size, which ASan then guards.
bool KernelMatchesModel(const Instruction& insn, Machine& m) {
  const auto operand = [&](int reg, bool pair) {
    const uint8_t* first = &m.v[static_cast<ptrdiff_t>(reg) * m.vlenb];
    return std::vector<uint8_t>(first, first + (pair ? 2 * m.vlenb : m.vlenb));
  };
  const bool vd_pair = insn.kind != KIND_SCALED && insn.kind < KIND_NARROW;
  auto vd = operand(insn.vd, vd_pair);
  const auto vs1 =
      operand(insn.vs1, insn.slide != 0 || insn.kind == KIND_SPARSE);
  const auto vs2 = operand(insn.vs2, false);
  const auto aux = operand(insn.aux, false);
  const SmtTileForm form = {
      .op = OpOf(insn),
      .vlenb = static_cast<unsigned>(m.vlenb),
      .a_signed = insn.a_signed,
      .b_signed = insn.b_signed,
      .int4 = insn.bits == 4,
      .bf16 = m.bf16,
      .sew_bytes = static_cast<unsigned>(m.sew / 8),
      .slide = static_cast<unsigned>(insn.slide),
      .imm = static_cast<unsigned>(insn.imm),
  };
  const SmtTileCall call = smt_tile_call(&form);

  call.kernel(vd.data(), &vs1[call.vs1_offset], vs2.data(),
              &aux[call.aux_offset]);
  model_execute(&insn, &m);
  return vd == operand(insn.vd, vd_pair);
}

long AgreeingCases() {
  Random random = {1};
  Machine m = {};
  long cases = 0;
  for (int n = 0; n < OPCODE_COUNT; ++n) {
    for (int round = 0; round < 64; ++round) {
      m.sew = 8 << (round % 4);
      m.bf16 = (round & 4) != 0;
      m.vlenb = round < 48 ? 128 : 32;
      Instruction insn;
      const uint32_t word =
          random_legal_word(&random, nth_opcode(n), m.vlenb, m.sew);
      if (!model_decode(word, &insn)) {
        continue;
      }
      random_registers(&random, &insn, &m);
      if (!KernelMatchesModel(insn, m)) {
        printf("%08x differs at VLEN=%d, e%d, %s\n", word, m.vlenb * 8, m.sew,
               m.bf16 ? "BF16" : "FP16");
        return -1;
      }
      ++cases;
    }
  }
  return cases;
}

}  // namespace

int main() { return OnEachTarget(AgreeingCases); }
