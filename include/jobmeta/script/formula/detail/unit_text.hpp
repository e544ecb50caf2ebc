#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/formula/quantity.hpp"

// Numbers, times and sizes, to and from text.
namespace jobmeta::inline v0_2::detail {

inline constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline constexpr std::string_view size_prefixes = "KMGT";

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t share) {
  return amount / share + (amount % share > 0 ? 1 : 0);
}

/// A float as Python prints it, with the fewest digits that read back the same: `4.0`, `0.001`, `1e-05`.
template <std::floating_point T>
std::string float_text(T number) {
  const auto magnitude = static_cast<double>(std::abs(number));
  const bool is_fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
  const std::chars_format format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 64> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format).ptr;
  const std::string text(buffer.data(), end);
  return is_fixed && !contains(text, '.') ? text + ".0" : text;
}

/// The whole text as a double; nothing if it is anything else.
inline std::optional<double> parse_double(std::string_view text) {
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// A number without a unit, such as `12`, `3.10` or `1e-3`. Nothing for any other text. Throws ValueError if
/// no Rational holds it.
inline std::optional<Quantity> parse_number(std::string_view text) {
  try {
    const std::optional<Rational> amount = Rational::parse(text);
    if (!amount) return std::nullopt;
    return Quantity{.amount = *amount, .is_decimal = contains(text, '.') || !amount->is_whole()};
  } catch (const ValueError&) {
    // The 17 digits of a small double, such as a random learning rate, stand for any fraction that is as
    // near.
    const std::optional<double> number = parse_double(text);
    const auto amount = number && float_text(*number) == text ? Rational::nearest_to(*number) : std::nullopt;
    if (!amount) throw;
    return Quantity{.amount = *amount, .is_decimal = true};
  }
}

/// The seconds in `[D-]HH:MM:SS`.
inline std::optional<Rational> parse_clock(std::string_view text) {
  const std::string_view days = contains(text, '-') ? take_until(text, '-') : "0";
  const std::string_view hours = take_until(text, ':');
  const std::string_view minutes = take_until(text, ':');
  if (!is_digits(days) || !is_digits(hours) || !is_digits(minutes) || !is_digits(text)) return std::nullopt;
  const Rational all_hours = *Rational::parse(days) * 24 + *Rational::parse(hours);
  return (all_hours * 60 + *Rational::parse(minutes)) * 60 + *Rational::parse(text);
}

/// The seconds in one of the unit that `word` names, in any letter case.
inline std::optional<int> seconds_in(std::string_view word) {
  struct TimeUnit {
    int seconds;
    std::array<std::string_view, 5> words;
  };
  constexpr std::array<TimeUnit, 5> units{{
      {1, {"s", "sec", "secs", "second", "seconds"}},
      {60, {"m", "min", "mins", "minute", "minutes"}},
      {3600, {"h", "hr", "hrs", "hour", "hours"}},
      {86400, {"d", "day", "days"}},
      {604800, {"w", "week", "weeks"}},
  }};
  if (word.empty()) return std::nullopt;
  for (const TimeUnit& unit : units) {
    if (std::ranges::count(unit.words, lowered(word)) > 0) return unit.seconds;
  }
  return std::nullopt;
}

/// The seconds in a text with units, such as `1h30m`, `1.5 hours` or `1-12:00:00`. Nothing for any other
/// text.
inline std::optional<Rational> parse_time(std::string_view text) {
  if (contains(text, ':')) return parse_clock(text);
  std::optional<Rational> total;
  while (!text.empty()) {
    const std::optional<Rational> amount = Rational::parse(take_while(text, "0123456789."));
    take_while(text, " ");
    const std::optional<int> seconds = seconds_in(take_while(text, letters));
    take_while(text, " ");
    if (!amount || !seconds) return std::nullopt;
    total = total.value_or(0) + *amount * *seconds;
  }
  return total;
}

/// The bytes in a text with a unit, such as `2.5G`, `512MiB` or `100B`. Nothing for any other text.
inline std::optional<Rational> parse_size(std::string_view text) {
  const std::optional<Rational> amount = Rational::parse(take_while(text, "0123456789."));
  const std::string unit = lowered(trim(text));
  if (!amount || unit.empty()) return std::nullopt;
  if (unit == "b") return amount;
  const std::size_t prefix = lowered(size_prefixes).find(unit[0]);
  const std::string_view rest = std::string_view(unit).substr(1);
  if (prefix == npos || !(rest.empty() || rest == "b" || rest == "i" || rest == "ib")) return std::nullopt;
  return *amount * (std::int64_t{1024} << (10 * prefix));
}

/// A number, a size or a time, where nothing tells which is meant. `30m` is minutes and `30M` mebibytes.
inline std::optional<Quantity> parse_quantity(std::string_view text) {
  if (const auto number = parse_number(text)) return number;
  const std::optional<Rational> bytes = text.ends_with('m') ? std::nullopt : parse_size(text);
  if (bytes) return Quantity{*bytes, Unit::bytes()};
  if (const auto seconds = parse_time(text)) return Quantity{*seconds, Unit::seconds()};
  return std::nullopt;
}

/// `HH:MM:SS`, with as many hours as it takes.
inline std::string clock_text(std::int64_t seconds) {
  if (seconds < 0) return "-" + clock_text(-seconds);
  std::string out = std::to_string(seconds / 3600);
  if (out.size() < 2) out.insert(out.begin(), '0');
  for (const std::int64_t part : {seconds / 60 % 60, seconds % 60}) {
    out += {':', decimal_digits[static_cast<std::size_t>(part / 10)],
            decimal_digits[static_cast<std::size_t>(part % 10)]};
  }
  return out;
}

/// Whole kibibytes, rounded up, in the largest unit that divides them: `2560M`. A bare number would be read
/// as bytes by one scheduler and as mebibytes by the next.
inline std::string size_text(std::int64_t bytes) {
  if (bytes == 0) return "0";
  std::int64_t amount = divide_up(bytes, 1024);
  std::size_t prefix = 0;
  for (; amount % 1024 == 0 && prefix + 1 < size_prefixes.size(); ++prefix) amount /= 1024;
  return cat({amount, size_prefixes.substr(prefix, 1)});
}

}  // namespace jobmeta::inline v0_2::detail
