// SPDX-License-Identifier: GPL-2.0-or-later
// Turns a run-time value into a template argument.

#ifndef SIMD_CONSTANT_H
#define SIMD_CONSTANT_H

#include <type_traits>

namespace simd {

// Returns use(c), where the constant c is the one of kFirst and kRest that
// equals `value`, or else the last.
template <auto kFirst, auto... kRest, class T, class F>
auto WithConstant(T value, const F& use) {
  if constexpr (sizeof...(kRest) > 0) {
    if (value != static_cast<T>(kFirst)) {
      return WithConstant<kRest...>(value, use);
    }
  }
  return use(std::integral_constant<decltype(kFirst), kFirst>());
}

}  // namespace simd

#endif
