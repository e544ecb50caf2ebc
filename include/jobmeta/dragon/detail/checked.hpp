#pragma once

#include <cstdint>
#include <type_traits>

#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

namespace jobmeta::inline v0_2::detail {

/// Throws a ValueError whose message is made of `parts`. A kernel cannot throw, so there it traps.
/// It is not constexpr, so that a bad argument in a constant expression is a compile error that shows this
/// name.
template <class... Parts>
[[noreturn]] JOBMETA_HOST_DEVICE void dragon_argument_is_out_of_range([[maybe_unused]] Parts... parts) {
#ifdef __CUDA_ARCH__
  __trap();
  __builtin_unreachable();
#else
  throw ValueError(cat({parts...}));
#endif
}

/// `value`, if it lies in [first, last]. `what` is a text that names it.
template <class Text, Integer T>
JOBMETA_HOST_DEVICE constexpr std::uint64_t checked(Text what, T value, std::uint64_t first = 0,
                                                    std::uint64_t last = UINT64_MAX) {
  const auto bits = static_cast<std::uint64_t>(value);
  bool is_negative = false;
  if constexpr (std::is_signed_v<T>) is_negative = value < 0;
  if (is_negative || bits < first || bits > last) {
    dragon_argument_is_out_of_range(what, ": expected ", first, " to ", last, ", found ", value);
  }
  return bits;
}

/// A constant of class type. Such a constant lies in the host's memory, so device code can only use a copy
/// that the compiler has made.
template <const auto& constant>
JOBMETA_HOST_DEVICE constexpr auto copy_of() {
  constexpr auto copy = constant;
  return copy;
}

}  // namespace jobmeta::inline v0_2::detail

#undef JOBMETA_HOST_DEVICE
