// SPDX-License-Identifier: GPL-2.0-or-later
// Instructions that make a mask from elements: compares, carries and borrows.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/compare.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/float-inl.h"
#include "target-riscv-smt/vector/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// A NaN may raise the invalid flag. Once that is set, it is like any value.
template <size_t kWidth, class Format, bool kHasScalar, class Op>
uint64_t FloatCompare(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                      const void* mask, uint64_t control) {
  const Tag<typename Format::Host, kWidth> df;
  return ForEachMask(
      df, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        const auto a = LoadFloats<Format>(df, vs2, chunk);
        const auto b = LoadFloats<Format, kHasScalar>(df, src1, chunk);
        chunk.refused = (control & RVV_INVALID) == 0 &&
                        !AllActive(df, hn::Not(hn::IsEitherNaN(a, b)), chunk);
        return Op()(a, b, chunk);
      });
}

template <size_t kWidth, class Op>
RvvCall Floats(const RvvForm& form, Op /*op*/) {
  return WithFormat(form.sew_bytes, form.altfmt, [&]<class Format>(Format) {
    return MayStop(HasScalar(form) ? FloatCompare<kWidth, Format, true, Op>
                                   : FloatCompare<kWidth, Format, false, Op>,
                   form.sew_bytes, RVV_TO_MASK);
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

  switch (Opcode(form)) {
    case Opi(0b010001):  // vmadc
      return Integers<kWidth, U, kEither, true>(
          form, RVV_OP(Borrows(hn::Not(a), b, x)));
    case Opi(0b010011):  // vmsbc
      return Integers<kWidth, U, kEither, true>(form, RVV_OP(Borrows(a, b, x)));
    case Opi(0b011000):  // vmseq
      return Integers<kWidth, U>(form, equal);
    case Opi(0b011001):  // vmsne
      return Integers<kWidth, U>(form, unequal);
    case Opi(0b011010):  // vmsltu
      return Integers<kWidth, U>(form, less);
    case Opi(0b011011):  // vmslt
      return Integers<kWidth, S>(form, less);
    case Opi(0b011100):  // vmsleu
      return Integers<kWidth, U>(form, at_most);
    case Opi(0b011101):  // vmsle
      return Integers<kWidth, S>(form, at_most);
    case Opi(0b011110):  // vmsgtu
      return Integers<kWidth, U, kScalar>(form, greater);
    case Opi(0b011111):  // vmsgt
      return Integers<kWidth, S, kScalar>(form, greater);
    case Opf(0b011000):  // vmfeq
      return Floats<kWidth>(form, equal);
    case Opf(0b011001):  // vmfle
      return Floats<kWidth>(form, at_most);
    case Opf(0b011011):  // vmflt
      return Floats<kWidth>(form, less);
    case Opf(0b011100):  // vmfne
      return Floats<kWidth>(form, unequal);
    case Opf(0b011101):  // vmfgt
      return Floats<kWidth>(form, greater);
    case Opf(0b011111):  // vmfge
      return Floats<kWidth>(form, RVV_OP(hn::Ge(a, b)));
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Compare)
