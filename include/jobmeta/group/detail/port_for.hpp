#pragma once

#include <cstdint>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/endpoint.hpp"

namespace jobmeta::inline v0_2::detail {

/// A repeatable port for a launch that `key`, such as "1234.0", names. It lies from 10000 to 29488: below
/// torch's default, Kubernetes' node ports and Linux's ephemeral ports. Keys that differ in one number, by
/// less than 19489, get different ports.
constexpr Port port_for(std::string_view key) {
  constexpr std::uint32_t lowest = 10000;
  constexpr std::uint32_t prime = 19489;
  constexpr std::uint32_t spread = 14257;  // Keeps the ports of near jobs, and of near steps, far apart.
  std::uint32_t hash = 0;
  while (!key.empty()) {
    std::uint32_t term = 0;
    const std::string_view digits = take_while(key, decimal_digits);
    for (const char digit : digits) term = (term * 10 + static_cast<std::uint32_t>(digit - '0')) % prime;
    if (digits.empty()) {
      term = static_cast<unsigned char>(key.front());
      key.remove_prefix(1);
    }
    hash = (hash + term) * spread % prime;
    skip(key, ".");
  }
  return static_cast<Port>(lowest + hash);
}

}  // namespace jobmeta::inline v0_2::detail
