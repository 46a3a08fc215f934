// SPDX-License-Identifier: GPL-2.0-or-later
// Where a tile's operands lie. A is row-major, B column-major and C row-major.
//
// C is kSide by kSide, and a row of A or a column of B is kDepth 32-bit lanes.
// Each lane of a vector of C sums one element, in kDepth steps.

#if defined(SMT_TILES_SHAPE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SMT_TILES_SHAPE_INL_H
#undef SMT_TILES_SHAPE_INL_H
#else
#define SMT_TILES_SHAPE_INL_H
#endif

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace smt::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr size_t kA60Bytes = 32;
constexpr size_t kA60Side = 4;
constexpr size_t kA100Bytes = 128;
constexpr size_t kA100Side = 8;

// The lanes of A that C's vector `index` needs in `step`.
template <size_t kSide, class D, size_t kCount>
HWY_INLINE hn::Vec<D> RowsAt(const Block<D, kCount>& a, size_t index,
                             size_t step) {
  constexpr size_t kDepth = kCount / kSide;
  const size_t first = index * kLanes<D> / kSide * kDepth + step;
  if constexpr (kLanes<D> <= kSide) {
    return hn::Set(D(), reinterpret_cast<const hn::TFromD<D>*>(a.v)[first]);
  } else {
    const hn::RebindToUnsigned<D> du;
    const auto row = hn::ShiftRight<std::countr_zero(kSide)>(hn::Iota(du, 0));
    const auto lanes = hn::Add(hn::ShiftLeft<std::countr_zero(kDepth)>(row),
                               hn::Set(du, first % kLanes<D>));
    return hn::TableLookupLanes(a.v[first / kLanes<D>],
                                hn::IndicesFromVec(D(), lanes));
  }
}

// B transposed: C's vector i needs v[step][i % kParts].
template <class D, size_t kSide, size_t kDepth>
struct Columns {
  static constexpr size_t kParts = HWY_MAX(1, kSide / kLanes<D>);

  template <size_t kStep, size_t kPart>
  struct Pattern {
    static constexpr size_t At(size_t lane) {
      return (kPart * kLanes<D> + lane) % kSide * kDepth + kStep;
    }
  };

  HWY_INLINE explicit Columns(const Block<D, kSide * kDepth>& b) {
    Unroll<kDepth * kParts>([&](auto i) SIMD_LAMBDA {
      v[i / kParts][i % kParts] = Pick<Pattern<i / kParts, i % kParts>>(b);
    });
  }

  hn::Vec<D> v[kDepth][kParts];
};

}  // namespace smt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
