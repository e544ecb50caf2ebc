#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

// The spellings of a Flux job id, which is a number of 64 bits.
namespace jobmeta::inline v0_2::detail::flux {

inline std::optional<std::uint64_t> number_in(std::string_view text, std::string_view digits) {
  std::uint64_t number = 0;
  for (const char c : text) {
    const std::size_t digit = digits.find(c);
    if (digit == npos || number > (std::numeric_limits<std::uint64_t>::max() - digit) / digits.size()) {
      return std::nullopt;
    }
    number = number * digits.size() + digit;
  }
  return text.empty() ? std::nullopt : std::optional(number);
}

/// Reads `ƒ5VoQfHH`, `f5VoQfHH`, `171177934848`, `0x27db000000` or `0000.0027.db00.0000`.
inline std::optional<std::uint64_t> id_number(std::string_view id) {
  constexpr std::string_view base16 = "0123456789abcdef";
  constexpr std::string_view base58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  const std::vector<std::string_view> groups = split(id, ".");
  const auto has_four_digits = [](std::string_view group) { return group.size() == 4; };
  if (groups.size() == 4 && std::all_of(groups.begin(), groups.end(), has_four_digits)) {
    return number_in(lowered(join(groups, "")), base16);
  }
  if (skip(id, "ƒ") || skip(id, "f")) return number_in(id, base58);
  if (skip(id, "0x")) return number_in(lowered(id), base16);
  return number_in(id, decimal_digits);
}

/// Whether it is like `rider-memphis-heart--april-academy-academy`, which only Flux's word list can read.
inline bool is_words(std::string_view id) {
  return contains(id, "--") && split(id, "-").size() == 6 && is_alphanumeric_or(id, "-");
}

}  // namespace jobmeta::inline v0_2::detail::flux
