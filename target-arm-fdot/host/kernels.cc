// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-arm-fdot/host/kernels.h"

#include <cstring>

#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-arm-fdot/host/kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h, which includes this file once a target.
#include "simd/half-inl.h"
#include "simd/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace fdot::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

// The FP8 values in bits 8 to 15 of each lane. E5M2 is the top of an FP16.
template <class DF, class V>
HWY_INLINE hn::Vec<DF> WidenFp8(DF df, V bits, bool e4m3) {
  const hn::DFromV<V> d;
  if (!e4m3) {
    return Fp16::Widen(df, hn::And(bits, hn::Set(d, 0xff00)));
  }
  const V size = hn::And(bits, hn::Set(d, 0x7f00));
  const V half = hn::OrAnd(hn::ShiftRight<1>(size), bits, hn::SignBit(d));
  const V nan = hn::VecFromMask(d, hn::Eq(size, hn::Set(d, 0x7f00)));
  return hn::Mul(Fp16::Widen(df, hn::Or(half, nan)), hn::Set(df, 256));
}

// Bits kFirst to kFirst + 15 of each lane. A negative kFirst brings in zeros.
template <int kFirst, class V>
HWY_INLINE auto Halfword(V v) {
  const hn::Rebind<uint16_t, hn::DFromV<V>> d16;
  if constexpr (kFirst < 0) {
    return hn::ShiftLeft<-kFirst>(Halfword<0>(v));
  } else if constexpr (sizeof(hn::TFromV<V>) == 2) {
    return v;
  } else {
    return hn::TruncateTo(d16, hn::ShiftRight<kFirst>(v));
  }
}

// The exact a + b + c, rounded to odd (Boldo and Melquiond).
template <class V>
HWY_INLINE V SumOfThree(V a, V b, V c) {
  const V pair = hn::Add(a, b);
  const V all = hn::Add(pair, c);
  const V lost = SumRoundedToOdd(SumError(a, b, pair), SumError(pair, c, all));
  // The test also keeps -0 and the infinities.
  return hn::IfThenElse(hn::Gt(hn::Abs(lost), hn::Zero(hn::DFromV<V>())),
                        SumRoundedToOdd(all, lost), all);
}

// sum + the scaled dot product of the bytes of n and m, rounded to odd.
template <class DD, class V>
HWY_INLINE hn::Vec<DD> Fp8Dot(DD dd, const Fdot& fdot, hn::Vec<DD> sum, V n,
                              V m, bool& refused) {
  const hn::Rebind<float, DD> df;
  // The products span 66 bits, so the small ones are summed apart.
  const auto nothing = hn::SignBit(df);
  auto large = hn::SignBit(dd);
  auto small = hn::SignBit(dd);
  auto large_sizes = hn::Zero(df);
  auto small_sizes = hn::Zero(df);
  Unroll<sizeof(hn::TFromV<V>)>([&](auto byte) SIMD_LAMBDA {
    constexpr int kFirst = 8 * static_cast<int>(byte) - 8;
    const auto product =
        hn::Mul(WidenFp8(df, Halfword<kFirst>(n), fdot.n_is_e4m3),
                WidenFp8(df, Halfword<kFirst>(m), fdot.m_is_e4m3));
    const auto is_small = hn::Lt(hn::Abs(product), hn::Set(df, 0x1p-10F));
    const auto if_large = hn::IfThenElse(is_small, nothing, product);
    const auto if_small = hn::IfThenElse(is_small, product, nothing);
    large = hn::Add(large, hn::PromoteTo(dd, if_large));
    small = hn::Add(small, hn::PromoteTo(dd, if_small));
    large_sizes = hn::Add(large_sizes, hn::Abs(if_large));
    small_sizes = hn::Add(small_sizes, hn::Abs(if_small));
  });
  // QEMU's partial sums have 64 bits, and here they may have been rounded.
  const auto wide = hn::And(hn::Ge(large_sizes, hn::Set(df, 0x1.fp30F)),
                            hn::IsFinite(large_sizes));
  refused |= !hn::AllFalse(df, hn::AndNot(IsZero(small_sizes), wide));

  const auto scale =
      hn::Set(dd, std::bit_cast<double>(uint64_t{1023 - fdot.lscale} << 52));
  return SumOfThree(hn::Mul(large, scale), hn::Mul(small, scale), sum);
}

template <class DF>
HWY_INLINE hn::Vec<DF> DefaultNans(DF df, const Fdot& fdot, hn::Vec<DF> v) {
  const auto sign = hn::Set(df, fdot.negative_nan ? -0.0F : 0.0F);
  return hn::Or(CanonicalNans(df, v), hn::IfThenElseZero(hn::IsNaN(v), sign));
}

// Each form has the tag D of its sums, and Add(), which gives the new ones.

struct Fp8ToFp32 {
  using DD = hn::ScalableTag<double>;
  using D = hn::Rebind<uint32_t, DD>;
  using V = hn::Vec<D>;

  static HWY_INLINE V Add(const Fdot& fdot, V sum, V n, V m, bool& refused) {
    const hn::Rebind<float, D> df;
    const auto wide = hn::PromoteTo(DD(), hn::BitCast(df, sum));
    const auto total = Fp8Dot(DD(), fdot, wide, n, m, refused);
    return hn::BitCast(D(), DefaultNans(df, fdot, hn::DemoteTo(df, total)));
  }
};

struct Fp8ToFp16 {
  using DD = hn::ScalableTag<double>;
  using D = hn::Rebind<uint16_t, DD>;
  using V = hn::Vec<D>;

  static HWY_INLINE V Add(const Fdot& fdot, V sum, V n, V m, bool& refused) {
    const hn::Rebind<float, D> df;
    const hn::RebindToUnsigned<DD> du;
    const auto wide = hn::PromoteTo(DD(), Fp16::Widen(df, sum));
    const auto bits = hn::BitCast(du, Fp8Dot(DD(), fdot, wide, n, m, refused));
    // Round to odd again, so that going through binary32 rounds nothing.
    const auto low = hn::Set(du, (uint64_t{1} << 29) - 1);
    const auto odd =
        hn::AndNot(low, hn::Or(bits, hn::Add(hn::And(bits, low), low)));
    auto total = hn::DemoteTo(df, hn::BitCast(DD(), odd));
    if (fdot.saturate) {
      const auto most = hn::Set(df, 65504);
      total = hn::IfThenElse(hn::IsFinite(total),
                             hn::Clamp(total, hn::Neg(most), most), total);
    }
    const V result = Fp16::Narrow(df, CanonicalNans(df, total));
    const auto nan = hn::Eq(result, hn::Set(D(), Fp16::kCanonicalNan));
    return fdot.negative_nan
               ? hn::Or(result, hn::IfThenElseZero(nan, hn::SignBit(D())))
               : result;
  }
};

// Both products are exact. Their sum is rounded, and then the accumulation.
struct Fp16ToFp32 {
  using D = hn::ScalableTag<uint32_t>;
  using V = hn::Vec<D>;

  static HWY_INLINE V Add(const Fdot& fdot, V sum, V n, V m, bool& refused) {
    const hn::Rebind<float, D> df;
    const auto old = hn::BitCast(df, sum);
    const auto low = hn::Mul(Fp16::Widen(df, Halfword<0>(n)),
                             Fp16::Widen(df, Halfword<0>(m)));
    const auto high = hn::Mul(Fp16::Widen(df, Halfword<16>(n)),
                              Fp16::Widen(df, Halfword<16>(m)));
    // Only a subnormal sum can give a subnormal result.
    const auto tiny = hn::Lt(hn::Abs(old), hn::Set(df, 0x1p-126F));
    refused |=
        fdot.flush_sums && !hn::AllFalse(df, hn::AndNot(IsZero(old), tiny));
    return hn::BitCast(D(),
                       DefaultNans(df, fdot, hn::Add(old, hn::Add(low, high))));
  }
};

template <class Form>
bool AddAll(const Fdot& fdot) {
  using T = hn::TFromD<typename Form::D>;
  const typename Form::D d;
  const hn::Full128<T> segment;
  const size_t count = fdot.bytes / sizeof(T);
  HWY_ALIGN T chosen[FDOT_MAX_BYTES / sizeof(T)];
  HWY_ALIGN T sums[FDOT_MAX_BYTES / sizeof(T)];
  const T* m = static_cast<const T*>(fdot.m);

  if (fdot.index != FDOT_NOT_INDEXED) {
    for (size_t i = 0; i < hwy::RoundUpTo(count, hn::Lanes(d));
         i += hn::Lanes(segment)) {
      StoreLanes(hn::Set(segment, m[i + fdot.index]), segment, chosen, i);
    }
    m = chosen;
  }
  bool refused = false;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    StoreLanes(Form::Add(fdot, LoadLanes(d, fdot.sums, i),
                         LoadLanes(d, fdot.n, i), LoadLanes(d, m, i), refused),
               d, sums, i);
  }
  if (!refused) {
    memcpy(fdot.sums, sums, fdot.bytes);
  }
  return !refused;
}

bool Run(const Fdot& fdot) {
  return fdot.form == FDOT_FP8_TO_FP32   ? AddAll<Fp8ToFp32>(fdot)
         : fdot.form == FDOT_FP8_TO_FP16 ? AddAll<Fp8ToFp16>(fdot)
                                         : AddAll<Fp16ToFp32>(fdot);
}

}  // namespace
}  // namespace fdot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fdot {

HWY_EXPORT(Run);

extern "C" bool fdot_on_host(const Fdot* fdot) {
  simd::HostTargets();
  return HWY_DYNAMIC_DISPATCH(Run)(*fdot);
}

}  // namespace fdot
#endif
