// SPDX-License-Identifier: GPL-2.0-or-later
// Instructions that make a mask from elements: compares, carries and borrows.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/compare.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/exact_ops-inl.h"
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <size_t kWidth, class Format, bool kHasScalar, bool kQuiet, class Op>
uint64_t FloatCompare(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                      const void* mask, uint64_t control) {
  const Tag<typename Format::Host, kWidth> df;
  return ForEachMask(
      df, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        const auto a = LoadFloats<Format>(df, vs2, chunk);
        const auto b = LoadFloats<Format, kHasScalar>(df, src1, chunk);
        return Compared<kQuiet, Op>(a, b, control, chunk, [&]() SIMD_LAMBDA {
          return MayPassNans<Format, kHasScalar>(df, vs2, src1, control, chunk);
        });
      });
}

template <size_t kWidth, bool kQuiet = false, class Op>
RvvCall Floats(const RvvForm& form, Op /*op*/) {
  return WithFormat(form.sew_bytes, form.altfmt, [&]<class Format>(Format) {
    return MayStop(HasScalar(form)
                       ? FloatCompare<kWidth, Format, true, kQuiet, Op>
                       : FloatCompare<kWidth, Format, false, kQuiet, Op>);
  });
}

template <size_t kWidth, class A, Sources kSources = kEither,
          bool kReadsV0 = false, class Op>
RvvCall Integers(const RvvForm& form, Op op) {
  constexpr IntegerTraits kTraits = {
      .sources = kSources, .to_mask = true, .reads_v0 = kReadsV0};
  return IntegerCall<kWidth, A, A, A, kTraits>(form, op);
}

// a < b, or a <= b where there is a borrow.
template <class V, class X>
HWY_INLINE auto Borrows(V a, V b, const X& x) {
  return hn::Or(hn::Lt(a, b), hn::And(x.V0(), hn::Eq(a, b)));
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto equal = RVV_OP(hn::Eq(a, b));
  const auto unequal = RVV_OP(hn::Not(hn::Eq(a, b)));
  const auto less = RVV_OP(hn::Lt(a, b));
  const auto at_most = RVV_OP(hn::Le(a, b));
  const auto greater = RVV_OP(hn::Gt(a, b));

  switch (form.insn.op) {
    case RVV_VMADC:
    case RVV_VMADC_M:
      return Integers<kWidth, U, kEither, true>(
          form, RVV_OP(Borrows(hn::Not(a), b, x)));
    case RVV_VMSBC:
    case RVV_VMSBC_M:
      return Integers<kWidth, U, kEither, true>(form, RVV_OP(Borrows(a, b, x)));
    case RVV_VMSEQ:
      return Integers<kWidth, U>(form, equal);
    case RVV_VMSNE:
      return Integers<kWidth, U>(form, unequal);
    case RVV_VMSLTU:
      return Integers<kWidth, U>(form, less);
    case RVV_VMSLT:
      return Integers<kWidth, S>(form, less);
    case RVV_VMSLEU:
      return Integers<kWidth, U>(form, at_most);
    case RVV_VMSLE:
      return Integers<kWidth, S>(form, at_most);
    case RVV_VMSGTU:
      return Integers<kWidth, U, kScalar>(form, greater);
    case RVV_VMSGT:
      return Integers<kWidth, S, kScalar>(form, greater);
    case RVV_VMFEQ:
      return Floats<kWidth, true>(form, equal);
    case RVV_VMFLE:
      return Floats<kWidth>(form, at_most);
    case RVV_VMFLT:
      return Floats<kWidth>(form, less);
    case RVV_VMFNE:
      return Floats<kWidth, true>(form, unequal);
    case RVV_VMFGT:
      return Floats<kWidth>(form, greater);
    case RVV_VMFGE:
      return Floats<kWidth>(form, RVV_OP(hn::Ge(a, b)));
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Compare)
