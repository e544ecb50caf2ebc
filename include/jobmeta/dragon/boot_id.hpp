#pragma once

#include "jobmeta/core/language.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

[[noreturn]] JOBMETA_HOST_DEVICE inline void boot_id_is_malformed([[maybe_unused]] std::string_view text) {
#ifdef __CUDA_ARCH__
  __trap();
  __builtin_unreachable();
#else
  throw ValueError("boot ID: expected a UUID of at least 16 hexadecimal digits, found " + excerpt(text));
#endif
}

}  // namespace detail

namespace dragon {

/// The host ID that Dragon derives from a Linux boot ID or a Kubernetes pod UID. Throws ValueError.
[[nodiscard]] constexpr std::uint64_t host_id_from_boot_id(TextView boot_id) {
  // Dragon folds the last 16 digits in base 17, and counts a to f as 0 to 5.
  constexpr std::size_t kept = 16;
  std::uint64_t host_id = 0;
  std::uint64_t weight = 1;
  std::size_t digits = 0;
  for (std::string_view rest = detail::trim(boot_id); !rest.empty(); rest.remove_suffix(1)) {
    const char c = detail::to_lower(rest.back());
    if (c == '-') continue;
    if (!detail::is_digit(c) && (c < 'a' || c > 'f')) detail::boot_id_is_malformed(boot_id);
    if (digits < kept) host_id += weight * static_cast<std::uint64_t>(c - (detail::is_digit(c) ? '0' : 'a'));
    weight *= 17;
    ++digits;
  }
  if (digits < kept) detail::boot_id_is_malformed(boot_id);
  return host_id;
}

}  // namespace dragon
}  // namespace jobmeta::inline v0_2

#undef JOBMETA_HOST_DEVICE
