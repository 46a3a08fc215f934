// SPDX-License-Identifier: GPL-2.0-or-later
// The kernel of every element-wise integer instruction.

#if defined(RVV_KERNELS_INTEGER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_INTEGER_INL_H
#undef RVV_KERNELS_INTEGER_INL_H
#else
#define RVV_KERNELS_INTEGER_INL_H
#endif

#include "target-riscv-vector/kernels/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

// An operand's type, given the unsigned type of SEW bits. void if there is
// none.
template <int kScale, bool kSigned>
struct Operand {
  template <class Sew, size_t kBytes = (kScale < 0 ? sizeof(Sew) >> -kScale
                                                   : sizeof(Sew) << kScale)>
  static auto Type() {
    if constexpr (kBytes == 0 || kBytes > 8) {
      return;
    } else if constexpr (kSigned) {
      return hwy::SignedFromSize<kBytes>();
    } else {
      return hwy::UnsignedFromSize<kBytes>();
    }
  }
};
using U = Operand<0, false>;
using S = Operand<0, true>;
using WideU = Operand<1, false>;
using WideS = Operand<1, true>;

// Which operands src1 can be. A unary instruction counts as having a scalar,
// which it ignores.
enum Sources : uint8_t { kVector = 1, kScalar = 2, kEither = 3 };

// Extends lanes by their own sign, to those of D.
template <class D, class V>
HWY_INLINE hn::Vec<D> Extend(D d, V v) {
  using From = hn::TFromV<V>;
  using To = hn::TFromD<D>;
  if constexpr (sizeof(From) == sizeof(To)) {
    return hn::BitCast(d, v);
  } else {
    using Same = std::conditional_t<hwy::IsSigned<From>(), hwy::MakeSigned<To>,
                                    hwy::MakeUnsigned<To>>;
    return hn::BitCast(d, hn::PromoteTo(hn::Rebind<Same, D>(), v));
  }
}

// What an operation can ask for besides its two operands.
template <class D, bool kHasScalar>
struct IntegerContext {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static constexpr D d{};
  static constexpr int kBits = 8 * sizeof(T);

  HWY_INLINE V Set(T value) const { return hn::Set(d, value); }
  HWY_INLINE V Old() const { return LoadLanes(d, vd, chunk.first); }

  // v0 as an operand.
  HWY_INLINE hn::Mask<D> V0() const {
    return ToMask(d, v0 == nullptr ? 0 : MaskBits(v0, chunk.first));
  }

  HWY_INLINE V Count(V b) const { return hn::And(b, Set(kBits - 1)); }

  HWY_INLINE V ShiftLeft(V v, V b) const {
    if constexpr (kHasScalar) {
      return hn::ShiftLeftSame(v, static_cast<int>(scalar % kBits));
    } else {
      return hn::Shl(v, Count(b));
    }
  }

  HWY_INLINE V ShiftRight(V v, V b) const {
    if constexpr (kHasScalar) {
      return hn::ShiftRightSame(v, static_cast<int>(scalar % kBits));
    } else {
      return hn::Shr(v, Count(b));
    }
  }

  // Returns `clamped`, and sets vxsat where it is not `exact`.
  HWY_INLINE V Saturated(V clamped, V exact) {
    saturated |= ToBits(d, hn::Ne(clamped, exact)) & chunk.active;
    return clamped;
  }

  const Chunk& chunk;
  const void* vd;
  const void* v0;
  uint64_t scalar;
  unsigned vxrm;
  uint64_t& saturated;
};

struct IntegerTraits {
  Sources sources = kEither;
  RvvProtocol protocol = RVV_PLAIN;
  bool to_mask = false;
  // v0 is an operand, and masks nothing.
  bool reads_v0 = false;
};

// The operation works in the wider of TD and TA, with TA's sign.
template <size_t kWidth, IntegerTraits kTraits, class TD, class TA, class TB,
          bool kHasScalar, class Op>
uint64_t IntegerKernel(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                       const void* mask, uint64_t control) {
  constexpr size_t kBytes = HWY_MAX(sizeof(TD), sizeof(TA));
  using T = std::conditional_t<hwy::IsSigned<TA>(), hwy::SignedFromSize<kBytes>,
                               hwy::UnsignedFromSize<kBytes>>;
  using D = Tag<T, kWidth>;
  const Tag<hwy::MakeUnsigned<TD>, kWidth> dd;
  const Walk walk = {vd, vl, kTraits.reads_v0 ? nullptr : mask,
                     kTraits.reads_v0 ? 0 : control};
  uint64_t saturated = 0;

  const auto apply = [&](Chunk& chunk) SIMD_LAMBDA {
    IntegerContext<D, kHasScalar> context = {
        chunk,    vd, mask, src1, static_cast<unsigned>(control & RVV_VXRM),
        saturated};
    const auto a =
        Extend(D(), LoadLanes(hn::Rebind<TA, D>(), vs2, chunk.first));
    if constexpr (kHasScalar) {
      return Op()(a, hn::Set(D(), static_cast<T>(static_cast<TB>(src1))),
                  context);
    } else {
      const auto b = LoadSource1<false>(hn::Rebind<TB, D>(), src1, chunk.first);
      return Op()(a, Extend(D(), b), context);
    }
  };

  if constexpr (kTraits.to_mask) {
    ForEachMask(D(), walk, apply);
  } else if constexpr (sizeof(TD) == kBytes) {
    ForEachVector(dd, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      return hn::BitCast(dd, apply(chunk));
    });
  } else {
    ForEachVector(dd, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      return InHalves(dd, chunk, [&](Chunk& half) SIMD_LAMBDA {
        return hn::TruncateTo(
            hn::Half<decltype(dd)>(),
            hn::BitCast(hn::RebindToUnsigned<D>(), apply(half)));
      });
    });
  }
  return saturated != 0;
}

// The call of `Op` on vs2 of type A and src1 of type B, giving vd of type R.
template <size_t kWidth, class R, class A = R, class B = A,
          IntegerTraits kTraits = IntegerTraits{}, class Op>
RvvCall IntegerCall(const RvvForm& form, Op /*op*/) {
  return WithSew(form, [&](auto sew) -> RvvCall {
    using TD = decltype(R::template Type<decltype(sew)>());
    using TA = decltype(A::template Type<decltype(sew)>());
    using TB = decltype(B::template Type<decltype(sew)>());
    if constexpr (std::is_void_v<TD> || std::is_void_v<TA>) {
      return {};
    } else {
      constexpr bool kIfScalar = (kTraits.sources & kScalar) != 0;
      constexpr bool kIfVector = (kTraits.sources & kVector) == 0;
      return {
          .kernel =
              HasScalar(form)
                  ? IntegerKernel<kWidth, kTraits, TD, TA, TB, kIfScalar, Op>
                  : IntegerKernel<kWidth, kTraits, TD, TA, TB, kIfVector, Op>,
          .protocol = kTraits.protocol,
      };
    }
  });
}

constexpr IntegerTraits kScalarOnly = {.sources = kScalar};

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
