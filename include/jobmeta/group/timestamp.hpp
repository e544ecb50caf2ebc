#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2 {

/// A date and time as a file states it. Valohai gives no time zone, so this is not an instant.
struct Timestamp {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int nanosecond = 0;
  std::optional<int> utc_offset_minutes{};

  /// Reads ISO 8601, with a T or (as YAML writers do) a space. Nothing if the text is anything else.
  static std::optional<Timestamp> parse(std::string_view text) {
    constexpr std::string_view shape = "0000-00-00T00:00:00";
    if (text.size() < shape.size()) return std::nullopt;
    bool valid = text[4] == '-' && text[7] == '-' && (detail::to_lower(text[10]) == 't' || text[10] == ' ') &&
                 text[13] == ':' && text[16] == ':';
    const auto two_digits = [&](std::size_t at, int least, int most) {
      const bool are_digits =
          at + 1 < text.size() && detail::is_digit(text[at]) && detail::is_digit(text[at + 1]);
      const int number = are_digits ? (text[at] - '0') * 10 + (text[at + 1] - '0') : -1;
      valid &= number >= least && number <= most;
      return number;
    };
    Timestamp time{two_digits(0, 0, 99) * 100 + two_digits(2, 0, 99),
                   two_digits(5, 1, 12),
                   two_digits(8, 1, 31),
                   two_digits(11, 0, 23),
                   two_digits(14, 0, 59),
                   two_digits(17, 0, 60)};
    text.remove_prefix(shape.size());
    if (detail::skip(text, ".")) {
      std::string fraction(detail::take_while(text, detail::decimal_digits));
      valid = valid && !fraction.empty();
      fraction.resize(9, '0');
      time.nanosecond = detail::parse_integer<int>(fraction).value_or(0);
    }
    detail::skip(text, " ");
    if (detail::skip(text, "Z")) {
      time.utc_offset_minutes = 0;
    } else if (text.starts_with('+') || text.starts_with('-')) {
      const bool has_colon = text.size() == 6 && text[3] == ':';
      const int minutes = text.size() == 3 ? 0 : two_digits(has_colon ? 4 : 3, 0, 59);
      time.utc_offset_minutes = (text[0] == '-' ? -1 : 1) * (two_digits(1, 0, 23) * 60 + minutes);
      if (has_colon || text.size() <= 5) text = {};
    }
    return valid && text.empty() ? std::optional<Timestamp>(time) : std::nullopt;
  }

  /// ISO 8601, such as `2022-05-24T10:42:57.461646`.
  std::string text() const {
    std::string out;
    const auto field = [&](const char* separator, int number, std::size_t digits = 2) {
      detail::append_padded(out += separator, number, digits);
    };
    field("", year, 4);
    field("-", month);
    field("-", day);
    field("T", hour);
    field(":", minute);
    field(":", second);
    if (nanosecond % 1000 != 0) {
      field(".", nanosecond, 9);
    } else if (nanosecond != 0) {
      field(".", nanosecond / 1000, 6);
    }
    if (utc_offset_minutes) {
      const int minutes = *utc_offset_minutes < 0 ? -*utc_offset_minutes : *utc_offset_minutes;
      field(*utc_offset_minutes < 0 ? "-" : "+", minutes / 60);
      field(":", minutes % 60);
    }
    return out;
  }

  bool operator==(const Timestamp&) const = default;
};

}  // namespace jobmeta::inline v0_2
