// SPDX-License-Identifier: GPL-2.0-or-later
// The sizes of an instruction's operands, and the registers that they cover.

#include <algorithm>

#include "target-riscv-vector/insn/insn.h"

namespace rvv {
namespace {

void Add(RvvRegisters& set, const RvvInsn& insn, RvvOperand operand,
         const RvvLayout& layout, unsigned fields = 1) {
  // A group of an illegal instruction may run beyond v31.
  const unsigned count = std::min(
      32U, fields * rvv_group_bytes(&insn, operand, &layout) / layout.vlenb);
  if (operand.shape == RVV_SHAPE_X) {
    set.x |= 1U << operand.value & ~1U;
  } else if (operand.shape == RVV_SHAPE_F) {
    set.f |= 1U << operand.value;
  } else if (count != 0) {
    set.v |= ((uint64_t{1} << count) - 1) << operand.value;
  }
}

}  // namespace

extern "C" unsigned rvv_element_bytes(const RvvInsn* insn, RvvOperand operand,
                                      const RvvLayout* layout) {
  switch (operand.shape) {
    case RVV_SHAPE_SEW:
    case RVV_SHAPE_FIRST:
    case RVV_SHAPE_FIRST_GROUP:
      return layout->sew_bytes;
    case RVV_SHAPE_WIDE:
    case RVV_SHAPE_WIDE_FIRST:
      return layout->sew_bytes * 2;
    case RVV_SHAPE_HALF:
      return layout->sew_bytes / 2;
    case RVV_SHAPE_QUARTER:
      return layout->sew_bytes / 4;
    case RVV_SHAPE_EIGHTH:
      return layout->sew_bytes / 8;
    case RVV_SHAPE_INDEX16:
      return 2;
    case RVV_SHAPE_EEW:
      return insn->width_bytes;
    case RVV_SHAPE_WHOLE:
      return rvv_is_access(insn) ? insn->width_bytes : layout->sew_bytes;
    default:
      return 0;
  }
}

extern "C" unsigned rvv_group_bytes(const RvvInsn* insn, RvvOperand operand,
                                    const RvvLayout* layout) {
  const unsigned element = rvv_element_bytes(insn, operand, layout);
  switch (operand.shape) {
    case RVV_SHAPE_MASK:
    case RVV_SHAPE_FIRST:
    case RVV_SHAPE_WIDE_FIRST:
      return layout->vlenb;
    case RVV_SHAPE_FIRST_GROUP:
      return std::max(4 * element, layout->vlenb);
    case RVV_SHAPE_WHOLE:
      return insn->registers * layout->vlenb;
    default:
      return element == 0 ? 0
                          : std::max(layout->vlmax * element, layout->vlenb);
  }
}

extern "C" RvvRegisters rvv_reads(const RvvInsn* insn,
                                  const RvvLayout* layout) {
  RvvRegisters set = {.v = insn->reads_v0 ? 1U : 0U};
  for (const RvvOperand operand : {insn->vs1, insn->vs2, insn->rs3}) {
    Add(set, *insn, operand, *layout);
  }
  if (insn->reads_vd) {
    Add(set, *insn, insn->vd, *layout, insn->fields);
  }
  return set;
}

extern "C" RvvRegisters rvv_writes(const RvvInsn* insn,
                                   const RvvLayout* layout) {
  RvvRegisters set = {};
  if (insn->kind != RVV_STORE) {
    Add(set, *insn, insn->vd, *layout, insn->fields);
  }
  return set;
}

}  // namespace rvv
