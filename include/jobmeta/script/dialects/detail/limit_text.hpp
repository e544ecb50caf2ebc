#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

// Time limits as schedulers write them.
namespace jobmeta::inline v0_2::detail {

/// `[[hours:]minutes:]seconds`, as PBS and Grid Engine write a limit.
inline std::optional<std::chrono::seconds> parse_limit(std::string_view text) {
  if (text.empty() || std::count(text.begin(), text.end(), ':') > 2) return std::nullopt;
  std::chrono::seconds total{0};
  for (bool is_last = false; !is_last;) {
    is_last = !contains(text, ':');
    const std::string_view part = take_until(text, ':');
    const std::optional<std::uint32_t> amount = part.empty() ? 0 : parse_integer<std::uint32_t>(part);
    if (!amount) return std::nullopt;
    total = total * 60 + std::chrono::seconds(*amount);
  }
  return total;
}

namespace slurm {

/// `minutes[:seconds]`, `hours:minutes:seconds` or `days-hours[:minutes[:seconds]]`, rounded up to minutes.
/// Nothing for no limit.
inline std::optional<std::chrono::seconds> parse_time_limit(std::string_view text) {
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  const bool has_days = contains(text, '-');
  const auto days = has_days ? parse_integer<std::uint16_t>(take_until(text, '-')) : 0;
  std::string clock(text);
  const auto colons = std::count(clock.begin(), clock.end(), ':');
  if (colons == 0 || (colons == 1 && has_days)) clock += ":00";
  if (colons == 0 && has_days) clock += ":00";
  const auto rest = parse_limit(clock);
  if (!days || !rest) return std::nullopt;
  const std::chrono::seconds limit =
      std::chrono::ceil<std::chrono::minutes>(std::chrono::days(*days) + *rest);
  return limit.count() > 0 ? std::optional(limit) : std::nullopt;
}

}  // namespace slurm

}  // namespace jobmeta::inline v0_2::detail
