// SPDX-License-Identifier: GPL-2.0-or-later
// The kernel of every element-wise floating-point instruction.
//
// The host's flags are never read. A result is kept only if softfloat would
// give the same one and raise no flag that is not set already. The flags are
// sticky, so a program pays for softfloat once for each, and after that rarely.
// In a hot loop the host's traps do the testing.

#if defined(RVV_KERNELS_FLOAT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_FLOAT_INL_H
#undef RVV_KERNELS_FLOAT_INL_H
#else
#define RVV_KERNELS_FLOAT_INL_H
#endif

#include <limits>

#include "simd/half-inl.h"
#include "simd/host_mode.h"
#include "simd/traps-inl.h"
#include "target-riscv-vector/kernels/directed-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

// A format has Bits in a register, and Widen and Narrow to and from a host type
// that is at least as wide as its Host.

template <class T>
struct Native {
  using Bits = hwy::MakeUnsigned<T>;
  using Host = T;
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr T kLeastNormal = std::numeric_limits<T>::min();
  static constexpr T kGreatest = std::numeric_limits<T>::max();

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V bits) {
    if constexpr (std::is_same_v<hn::TFromD<DF>, T>) {
      return hn::BitCast(df, bits);
    } else {
      return hn::PromoteTo(df, hn::BitCast(hn::Rebind<T, DF>(), bits));
    }
  }

  template <class DF>
  static HWY_INLINE auto Narrow(DF /*df*/, hn::Vec<DF> v) {
    const hn::Rebind<Bits, DF> bits;
    if constexpr (std::is_same_v<hn::TFromD<DF>, T>) {
      return hn::BitCast(bits, v);
    } else {
      return hn::BitCast(bits, hn::DemoteTo(hn::Rebind<T, DF>(), v));
    }
  }
};
using F32 = Native<float>;
using F64 = Native<double>;

struct F16 : Fp16 {
  using Bits = uint16_t;
  using Host = float;
  static constexpr float kLeastNormal = 0x1p-14F;
  static constexpr float kGreatest = 65504;
};

struct B16 : Bf16 {
  using Bits = uint16_t;
  using Host = float;
  static constexpr float kLeastNormal = 0x1p-126F;
  static constexpr float kGreatest = 0x1.fep127F;
};

template <class Format>
using Wider = std::conditional_t<sizeof(typename Format::Bits) == 2, F32, F64>;

template <class Format>
constexpr Format::Bits kInfinityBits =
    hwy::LimitsMax<typename Format::Bits>() / 2 >> Format::kFractionBits
                                                       << Format::kFractionBits;

// Returns choose(Format()) for the format of `bytes`, if kBytes has that bit.
template <unsigned kBytes = 2 | 4 | 8, class F>
RvvCall WithFormat(unsigned bytes, bool bf16, const F& choose) {
  if constexpr ((kBytes & 2) != 0) {
    if (bytes == 2) {
      return bf16 ? choose(B16()) : choose(F16());
    }
  }
  if constexpr ((kBytes & 8) != 0) {
    if (bytes == 8) {
      return choose(F64());
    }
  }
  return bytes == 4 ? choose(F32()) : RvvCall{};
}

template <class Format, bool kHasScalar = false, class DF>
HWY_INLINE hn::Vec<DF> LoadFloats(DF df, uint64_t source, const Chunk& chunk) {
  const hn::Rebind<typename Format::Bits, DF> bits;
  const auto v =
      Format::Widen(df, LoadSource1<kHasScalar>(bits, source, chunk.first));
  // Inactive elements may look subnormal, which is very slow on some hosts.
  return chunk.partial && !kHasScalar
             ? hn::IfThenElseZero(ToMask(df, chunk.active), v)
             : v;
}

template <class Format, class DF>
HWY_INLINE hn::Vec<DF> LoadFloats(DF df, const void* source,
                                  const Chunk& chunk) {
  return LoadFloats<Format>(df, reinterpret_cast<uintptr_t>(source), chunk);
}

template <class DF>
HWY_INLINE bool AllActive(DF df, hn::Mask<DF> mask, const Chunk& chunk) {
  return (~ToBits(df, mask) & chunk.active & LowBits(kLanes<DF>)) == 0;
}

// Whether no active element is a signalling NaN. Widening would hide one.
template <class Format, bool kHasScalar = false, class DF>
HWY_INLINE bool IsQuiet(DF /*df*/, uint64_t source, const Chunk& chunk) {
  if constexpr (requires { Format::kFractionBits; }) {
    using T = hwy::MakeSigned<typename Format::Bits>;
    constexpr T kInfinity = kInfinityBits<Format>;
    constexpr T kLeastQuiet = kInfinity + (T{1} << (Format::kFractionBits - 1));
    const hn::Rebind<T, DF> d;
    const auto size = hn::AndNot(
        hn::SignBit(d), LoadSource1<kHasScalar>(d, source, chunk.first));
    return AllActive(d,
                     hn::Or(hn::Le(size, hn::Set(d, kInfinity)),
                            hn::Ge(size, hn::Set(d, kLeastQuiet))),
                     chunk);
  } else {
    return true;
  }
}

template <class Format, class DF>
HWY_INLINE bool IsQuiet(DF df, const void* source, const Chunk& chunk) {
  return IsQuiet<Format>(df, reinterpret_cast<uintptr_t>(source), chunk);
}

// For an instruction that finds only signalling NaNs invalid.
template <class Format, bool kHasScalar, class DF>
HWY_INLINE bool MayPassNans(DF df, const void* vs2, uint64_t src1,
                            uint64_t flags, const Chunk& chunk) {
  return (flags & RVV_INVALID) != 0 ||
         (IsQuiet<Format>(df, vs2, chunk) &&
          IsQuiet<Format, kHasScalar>(df, src1, chunk));
}

// Error-free transformations. Each comparison with a NaN is false, so nothing
// is called exact once an infinity is involved.

template <class V>
HWY_INLINE auto IsExactSum(V a, V b) {
  return IsZero(SumError(a, b, hn::Add(a, b)));
}

template <class V>
HWY_INLINE auto IsExactProduct(V a, V b) {
  return IsZero(ProductLoss(a, b));
}

// An operation has Apply<Format>(a, b, c, chunk), on vs2, src1 and vd, then
// Loss<Format>(a, b, c, result), and IsExact(a, b, c, result), which may say no
// when in doubt. These are defaults.
struct FloatOp {
  static constexpr bool kReadsVd = false;
  static constexpr bool kUnary = false;
  static constexpr bool kZeroIsExact = false;
  static constexpr bool kDivides = false;
  static constexpr bool kRoundsOnLoad = false;

  // The signs of a sum's terms, ORed, which a zero takes when rounded down.
  template <class V>
  static HWY_INLINE V TermSigns(V /*a*/, V /*b*/, V /*c*/) {
    return hn::Zero(hn::DFromV<V>());
  }

  // Where a result of zero is exact.
  template <class V>
  static HWY_INLINE auto HasZeroFactor(V a, V b, V /*c*/) {
    return hn::Or(IsZero(a), IsZero(b));
  }

  template <class V>
  static HWY_INLINE auto DividesByZero(V /*a*/, V /*b*/) {
    return hn::MaskFalse(hn::DFromV<V>());
  }

  // The lanes where an operand's NaN gives the result, with no flag if quiet.
  template <class V>
  static HWY_INLINE auto PassesNanOn(V a, V b, V /*c*/) {
    return hn::IsEitherNaN(a, b);
  }
};

template <class V>
HWY_INLINE auto HasInfinity(V a, V b, V c) {
  return hn::Or(hn::IsInf(a), hn::Or(hn::IsInf(b), hn::IsInf(c)));
}

// The lanes of `result` for which softfloat would raise no new flag. One copy
// serves every operation.
template <class Format, class V, class M>
HWY_NOINLINE M RaisesNothingNew(V a, V b, V c, V result, M exact, M pole,
                                uint64_t flags) {
  const hn::DFromV<V> df;
  const auto set = [&](uint64_t wanted) SIMD_LAMBDA {
    return hn::FirstN(df,
                      (flags & wanted) == wanted ? kLanes<decltype(df)> : 0);
  };
  const V size = hn::Abs(result);
  const auto tiny = hn::Le(size, hn::Set(df, Format::kLeastNormal));
  const auto huge = hn::Gt(size, hn::Set(df, Format::kGreatest));
  const auto nan = hn::IsNaN(result);
  const V rounded = Format::Widen(df, Format::Narrow(df, result));

  auto safe = hn::And(exact, hn::Eq(rounded, result));
  safe = hn::Or(safe,
                hn::AndNot(hn::Or(nan, hn::Or(tiny, huge)), set(RVV_INEXACT)));
  // BF16's subnormals are those of binary32, so they would be rounded twice.
  if constexpr (!std::is_same_v<Format, B16>) {
    safe = hn::Or(safe, hn::And(tiny, set(RVV_INEXACT | RVV_UNDERFLOW)));
  }
  safe = hn::Or(
      safe, hn::And(hn::AndNot(pole, huge), set(RVV_INEXACT | RVV_OVERFLOW)));
  safe = hn::Or(safe, hn::And(hn::And(pole, huge), set(RVV_DIVIDE_BY_ZERO)));
  safe = hn::Or(safe, hn::And(huge, HasInfinity(a, b, c)));
  return hn::Or(safe, hn::And(nan, set(RVV_INVALID)));
}

// Stores compute(chunk), the lanes of DF narrowed to Bits, to vd.
template <size_t kWidth, class Bits, class DF, class F>
HWY_INLINE uint64_t ForEachFloatVector(DF /*df*/, const Walk& walk,
                                       const F& compute) {
  const Tag<Bits, kWidth> d;
  if constexpr (sizeof(Bits) == sizeof(hn::TFromD<DF>)) {
    return ForEachVector(d, walk, compute);
  } else if constexpr (2 * sizeof(Bits) == sizeof(hn::TFromD<DF>)) {
    return ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      return InHalves(d, chunk, compute);
    });
  } else {
    return ForEachVector(hn::Rebind<Bits, DF>(), walk, compute);
  }
}

// Nothing computed from FP16 values underflows in binary32.
template <class Format, class Op>
constexpr bool kZeroIsOrdinary =
    Op::kZeroIsExact || std::is_same_v<Format, F16>;

// Rounding towards zero overflows to the greatest value.
template <class Format, class Op, class V>
HWY_INLINE auto OrdinaryLanes(V result) {
  const hn::DFromV<V> df;
  const auto size = hn::Abs(result);
  const auto ordinary = hn::And(hn::Gt(size, hn::Set(df, Format::kLeastNormal)),
                                hn::Lt(size, hn::Set(df, Format::kGreatest)));
  if constexpr (kZeroIsOrdinary<Format, Op>) {
    return hn::Or(ordinary, IsZero(result));
  } else {
    return ordinary;
  }
}

// Whether no active lane of `result` can need any flag but inexact.
template <class Format, class Op, class DF>
HWY_INLINE bool IsOrdinary(DF df, hn::Vec<DF> result, const Chunk& chunk) {
  if constexpr (kLanes<DF> == 1) {
    // One value is quicker to test as an integer, doubled to drop its sign.
    const auto doubled = [](hn::TFromD<DF> value) {
      return std::bit_cast<hwy::MakeUnsigned<decltype(value)>>(value) * 2;
    };
    const auto size = doubled(hn::GetLane(result));
    return HWY_LIKELY(size > doubled(Format::kLeastNormal) &&
                      size <= doubled(Format::kGreatest)) ||
           (kZeroIsOrdinary<Format, Op> && size == 0) ||
           (chunk.active & 1) == 0;
  } else {
    return AllActive(df, OrdinaryLanes<Format, Op>(result), chunk);
  }
}

// `result` in another rounding mode, which near the ends of the range might
// raise other flags too.
template <class Format, class V, class M>
HWY_NOINLINE V InMode(V result, V loss, V term_signs, M unrounded,
                      uint64_t mode, Chunk& chunk) {
  const hn::DFromV<V> df;
  const auto finite = hn::IsFinite(result);
  const auto within = hn::Lt(hn::Abs(result), hn::Set(df, Format::kGreatest));
  const auto known = hn::And(IsLarge(result), hn::IsFinite(loss));
  chunk.refused |= !AllActive(
      df,
      hn::Or(hn::And(within, hn::Or(known, IsZero(loss))),
             hn::AndNot(finite, hn::Or(hn::IsNaN(result), unrounded))),
      chunk);
  if (mode == kDown) {
    const V sign = hn::And(term_signs, hn::SignBit(df));
    result = hn::Or(result, hn::IfThenElseZero(IsZero(result), sign));
  }
  return hn::IfThenElse(finite, Redirected<Format>(result, loss, mode), result);
}

// Op's result in a hot loop. The host's flags are the guest's, unless the
// result has yet to be narrowed.
template <class Format, class Op, class DF, class V>
HWY_INLINE V Speculate(DF df, V a, V b, V c, uint64_t flags, Chunk& chunk) {
  if (Op::kDivides && chunk.partial) {
    a = hn::IfThenElse(ToMask(df, chunk.active), a, hn::Set(df, 1));
    b = hn::IfThenElse(ToMask(df, chunk.active), b, hn::Set(df, 1));
  }
  const V result = Op::template Apply<Format>(Unforeseen(a), b, c, chunk);
  if constexpr (!Op::kRoundsOnLoad) {
    TrapIfNan(result, result);
  }
  if constexpr (sizeof(typename Format::Bits) < sizeof(hn::TFromD<DF>)) {
    const V size = hn::Abs(result);
    const bool may_be_tiny =
        (flags & RVV_UNDERFLOW) != 0 && !std::is_same_v<Format, B16>;
    const auto tiny = hn::AndNot(
        IsZero(result), hn::Le(size, hn::Set(df, Format::kLeastNormal)));
    chunk.refused |=
        (flags & RVV_INEXACT) == 0 ||
        !AllActive(df, hn::Le(size, hn::Set(df, Format::kGreatest)), chunk) ||
        (!may_be_tiny && !AllActive(df, hn::Not(tiny), chunk));
  } else if (Op::kRoundsOnLoad && (flags & RVV_INEXACT) == 0) {
    chunk.refused |= !AllActive(df, Op::IsExact(a, b, c, result), chunk);
  }
  return result;
}

// Returns Op's result, unrounded if Format is narrower than DF's lanes. Unless
// kCareful, it rounds to nearest even, needs the inexact flag set and refuses
// all but ordinary results.
// all_quiet() is IsQuiet() of each operand.
template <class Format, class Op, bool kCareful, class DF, class V, class F>
HWY_INLINE V Evaluate(DF df, V a, V b, V c, uint64_t flags, Chunk& chunk,
                      const F& all_quiet) {
  if constexpr (kInLoop) {
    return Speculate<Format, Op>(df, a, b, c, flags, chunk);
  } else if constexpr (kCareful) {
    V result = Op::template Apply<Format>(a, b, c, chunk);
    const auto pole = Op::DividesByZero(a, b);
    // Zeros and NaNs are the usual reasons to be here, and need no more.
    auto safe = hn::And(IsZero(result), Op::HasZeroFactor(a, b, c));
    if ((flags & RVV_INEXACT) != 0) {
      safe = hn::Or(safe, OrdinaryLanes<Format, Op>(result));
    }
    if (!AllActive(df, hn::Or(safe, hn::IsNaN(result)), chunk)) {
      safe = RaisesNothingNew<Format>(
          a, b, c, result, Op::IsExact(a, b, c, result), pole, flags);
    }
    if (!AllActive(df, safe, chunk)) {
      chunk.refused |=
          (flags & RVV_INVALID) != 0
              ? !AllActive(df, hn::Or(safe, hn::IsNaN(result)), chunk)
              : !AllActive(df, hn::Or(safe, Op::PassesNanOn(a, b, c)), chunk) ||
                    !all_quiet();
    }
    if (ModeOf(flags) != kNearestEven) {
      Chunk copy = chunk;
      result = InMode<Format>(
          result, Op::template Loss<Format>(a, b, c, result),
          Op::TermSigns(a, b, c), hn::Or(pole, HasInfinity(a, b, c)),
          ModeOf(flags), copy);
      chunk.refused = copy.refused;
    }
    return CanonicalNans(df, result);
  } else {
    const V result = Op::template Apply<Format>(a, b, c, chunk);
    chunk.refused |= !IsOrdinary<Format, Op>(df, result, chunk);
    return result;
  }
}

// FD, FA and FB are the formats of vd, vs2 and src1.
template <size_t kWidth, class FD, class FA, class FB, class Op>
struct FloatKernel {
  using DF =
      Tag<std::common_type_t<typename FD::Host, typename FA::Host>, kWidth>;
  // Careful finds what src1 is, and where to start, above the rounding mode.
  static constexpr unsigned kScalarParameter = 8;
  static constexpr uint64_t kScalarBit = kScalarParameter
                                         << RVV_PARAMETER_SHIFT;
  static constexpr int kStartShift = 32;

  template <bool kCareful>
  static HWY_INLINE auto Compute(const void* vd, const void* vs2, uint64_t src1,
                                 bool has_scalar, uint64_t flags,
                                 Chunk& chunk) {
    const auto a = LoadFloats<FA>(DF(), vs2, chunk);
    auto b = a;
    auto c = a;
    if constexpr (!Op::kUnary) {
      b = has_scalar ? LoadFloats<FB, true>(DF(), src1, chunk)
                     : LoadFloats<FB, false>(DF(), src1, chunk);
    }
    if constexpr (Op::kReadsVd) {
      c = LoadFloats<FD>(DF(), vd, chunk);
    }
    const auto all_quiet = [&]() SIMD_LAMBDA {
      return IsQuiet<FA>(DF(), vs2, chunk) &&
             (Op::kUnary || (has_scalar ? IsQuiet<FB, true>(DF(), src1, chunk)
                                        : IsQuiet<FB>(DF(), src1, chunk))) &&
             (!Op::kReadsVd || IsQuiet<FD>(DF(), vd, chunk));
    };
    return FD::Narrow(DF(), Evaluate<FD, Op, kCareful>(DF(), a, b, c, flags,
                                                       chunk, all_quiet));
  }

  static HWY_NOINLINE uint64_t Careful(void* vd, const void* vs2, uint64_t src1,
                                       uint64_t vl, const void* mask,
                                       uint64_t control) {
    return ForEachBlended(
        hn::Rebind<typename FD::Bits, DF>(), {vd, vl, mask, control},
        [&](Chunk& chunk) SIMD_LAMBDA {
          return Compute<true>(vd, vs2, src1, (control & kScalarBit) != 0,
                               control, chunk);
        },
        control >> kStartShift);
  }

  // Under another mode of the host's, it leaves Careful to its caller.
  template <bool kHasScalar>
  static HWY_NOINLINE uint64_t Quick(void* vd, const void* vs2, uint64_t src1,
                                     uint64_t vl, const void* mask,
                                     uint64_t control) {
    uint64_t stop = 0;
    if (kInLoop || HWY_LIKELY(control & RVV_INEXACT)) {
      stop = ForEachFloatVector<kWidth, typename FD::Bits>(
          DF(), {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
            return Compute<false>(vd, vs2, src1, kHasScalar, control, chunk);
          });
    }
    if constexpr (!kInLoop) {
      if (HWY_UNLIKELY(stop != RVV_FINISHED) &&
          ModeOf(control) == kNearestEven) {
        return Careful(
            vd, vs2, src1, vl, mask,
            control | stop << kStartShift | (kHasScalar ? kScalarBit : 0));
      }
    }
    return stop;
  }

  static uint64_t Directed(void* vd, const void* vs2, uint64_t src1,
                           uint64_t vl, const void* mask, uint64_t control) {
    RvvKernel* const quick =
        (control & kScalarBit) != 0 ? Quick<!Op::kUnary> : Quick<false>;
    const uint64_t stop = simd::InHostMode(ModeOf(control), [&] {
      return quick(vd, vs2, src1, vl, mask, control);
    });
    return stop == RVV_FINISHED ? stop
                                : Careful(vd, vs2, src1, vl, mask,
                                          control | stop << kStartShift);
  }
};

template <size_t kWidth, class Op, class FD, class FA = FD, class FB = FA>
RvvCall FloatCall(const RvvForm& form) {
  using Kernel = FloatKernel<kWidth, FD, FA, FB, Op>;
  if constexpr (!kInLoop || kHostTraps) {
    if (form.frm == kNearestEven) {
      return MayStop(HasScalar(form) ? Kernel::template Quick<!Op::kUnary>
                                     : Kernel::template Quick<false>);
    }
  }
  if constexpr (kInLoop) {
    return {};
  } else {
    constexpr bool kHostRounds = simd::kHostChangesMode && !Op::kRoundsOnLoad &&
                                 sizeof(typename FD::Bits) > 2;
    RvvKernel* kernel = Kernel::Careful;
    if constexpr (kHostRounds) {
      kernel = form.frm != kNearestAway ? Kernel::Directed : kernel;
    }
    return MayStop(kernel,
                   form.frm | (HasScalar(form) ? Kernel::kScalarParameter : 0));
  }
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
