// SPDX-License-Identifier: GPL-2.0-or-later
// Chooses the kernel for an instruction and this host.

#include "target-riscv-smt/tiles/tiles.h"

#include "simd/constant.h"
#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/tiles/tiles.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/tiles/float-inl.h"
#include "target-riscv-smt/tiles/integer-inl.h"
#include "target-riscv-smt/tiles/pack-inl.h"

namespace smt::HWY_NAMESPACE {
namespace {

using simd::WithConstant;

template <class E>
SmtTileKernel* IntegerKernel(const SmtTileForm& form) {
  if (form.op == SMT_SPARSE) {
    return Sparse<E>;
  }
  if (form.op == SMT_SCALED) {
    return form.bf16 ? Scaled<E, Bf16> : Scaled<E, Fp16>;
  }
  if constexpr (E::kBits == 8) {
    if (form.vlenb == kA60Bytes) {
      return Dot<E, kA60Bytes, kA60Side>;
    }
  }
  return Dot<E, kA100Bytes, kA100Side>;
}

template <size_t kBits>
SmtTileKernel* IntegerKernelBySigns(const SmtTileForm& form) {
  if (form.a_signed) {
    return form.b_signed ? IntegerKernel<Elements<kBits, true, true>>(form)
                         : IntegerKernel<Elements<kBits, true, false>>(form);
  }
  return form.b_signed ? IntegerKernel<Elements<kBits, false, true>>(form)
                       : IntegerKernel<Elements<kBits, false, false>>(form);
}

template <size_t kBlock>
SmtTileKernel* NarrowKernel(const SmtTileForm& form) {
  if (form.op == SMT_NARROW4) {
    return Pack<Narrowed<kBlock, 1>, Nibbles<Unchanged>>;
  }
  if (form.op == SMT_NARROW4_SAT) {
    return Pack<Narrowed<kBlock, 1>, Nibbles<Saturated<int8_t, 4>>>;
  }
  return WithConstant<1, 2, 4>(form.sew_bytes, [&](auto sew) -> SmtTileKernel* {
    using Source = hwy::SignedFromSize<2 * sew>;
    return form.op == SMT_NARROW
               ? Pack<Narrowed<kBlock, sew>>
               : Pack<Narrowed<kBlock, sew>, Saturated<Source, 8 * sew>>;
  });
}

SmtTileKernel* ChooseKernel(const SmtTileForm& form) {
  switch (form.op) {
    case SMT_DOT:
    case SMT_SPARSE:
    case SMT_SCALED:
      return form.int4 ? IntegerKernelBySigns<4>(form)
                       : IntegerKernelBySigns<8>(form);
    case SMT_FLOAT:
      return form.bf16 ? FloatDot<Bf16> : FloatDot<Fp16>;
    case SMT_PACK:
    case SMT_UNPACK:
      return WithConstant<1, 2, 4, 8, 16, 32, 64>(
          form.imm == 0 ? form.sew_bytes : 8U << form.imm,
          [&](auto block) -> SmtTileKernel* {
            return form.op == SMT_PACK ? Pack<Interleaved<block>>
                                       : Pack<Deinterleaved<block>>;
          });
    default:
      return WithConstant<4, 8, 16, 32>(4U << form.imm, [&](auto block) {
        return NarrowKernel<block>(form);
      });
  }
}

SmtTileCall TileCall(const SmtTileForm& form) {
  const size_t side = form.vlenb == kA60Bytes ? kA60Side : kA100Side;
  size_t segment_bytes = 0;
  if (form.op == SMT_SPARSE) {
    segment_bytes = form.int4 ? 64 : 32;
  } else if (form.op == SMT_SCALED) {
    segment_bytes = side * sizeof(uint16_t);
  }
  return {
      .kernel = ChooseKernel(form),
      .vs1_offset = static_cast<int>(form.slide * (form.vlenb / side)),
      .aux_offset = static_cast<int>(form.imm * segment_bytes),
  };
}

}  // namespace
}  // namespace smt::HWY_NAMESPACE

#if HWY_ONCE
namespace smt {

HWY_EXPORT(TileCall);

extern "C" SmtTileCall smt_tile_call(const SmtTileForm* form) {
  simd::HostTargets();
  return HWY_DYNAMIC_DISPATCH(TileCall)(*form);
}

}  // namespace smt
#endif
