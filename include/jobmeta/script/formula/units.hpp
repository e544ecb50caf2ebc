#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/rational.hpp"

namespace jobmeta::inline v0_2 {

/// An amount of memory. Text such as "2.5G" serves as well.
struct Bytes {
  std::int64_t count = 0;

  auto operator<=>(const Bytes&) const = default;
};

namespace detail {

inline constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline constexpr std::string_view size_prefixes = "KMGT";

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t share) {
  return amount / share + (amount % share > 0 ? 1 : 0);
}

/// The seconds in `[D-]HH:MM:SS`.
inline std::optional<Rational> parse_clock(std::string_view text) {
  const std::string_view days = contains(text, '-') ? take_until(text, '-') : "0";
  const std::string_view hours = take_until(text, ':');
  const std::string_view minutes = take_until(text, ':');
  if (!is_digits(days) || !is_digits(hours) || !is_digits(minutes) || !is_digits(text)) return std::nullopt;
  return ((*Rational::parse(days) * 24 + *Rational::parse(hours)) * 60 + *Rational::parse(minutes)) * 60 +
         *Rational::parse(text);
}

/// The seconds in a text with units, such as `1h30m`, `1.5 hours` or `1-12:00:00`.
/// Nothing for any other text.
inline std::optional<Rational> parse_time(std::string_view text) {
  struct Unit {
    std::string_view words;
    int seconds;
  };
  constexpr std::array<Unit, 5> units{{{" s sec secs second seconds ", 1},
                                       {" m min mins minute minutes ", 60},
                                       {" h hr hrs hour hours ", 3600},
                                       {" d day days ", 86400},
                                       {" w week weeks ", 604800}}};
  if (contains(text, ':')) return parse_clock(text);
  std::optional<Rational> total;
  while (!text.empty()) {
    const std::optional<Rational> amount = Rational::parse(take_while(text, "0123456789."));
    take_while(text, " ");
    const std::string word = lowered(take_while(text, letters));
    take_while(text, " ");
    int seconds = 0;
    for (const Unit& unit : units) seconds += is_listed(word, unit.words) ? unit.seconds : 0;
    if (!amount || seconds == 0) return std::nullopt;
    total = total.value_or(0) + *amount * seconds;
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

/// `HH:MM:SS`, with as many hours as it takes.
inline void append_clock(std::string& out, std::int64_t seconds) {
  if (seconds < 0) return append_clock(out += '-', -seconds);
  append_padded(out, seconds / 3600, 2);
  for (const std::int64_t part : {seconds / 60 % 60, seconds % 60}) {
    (out += ':') += static_cast<char>('0' + part / 10);
    out += static_cast<char>('0' + part % 10);
  }
}

inline std::string clock_text(std::int64_t seconds) {
  std::string out;
  append_clock(out, seconds);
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

/// A float as Python prints it: `4.0`, `0.001`, `1e-05`, `1e+16`.
inline std::string float_text(double number) {
  const double magnitude = number < 0 ? -number : number;
  const bool fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
  std::array<char, 64> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                            fixed ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
  const std::string text(buffer.data(), end);
  return fixed && !contains(text, '.') ? text + ".0" : text;
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
