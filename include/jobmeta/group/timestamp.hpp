#pragma once

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Reads the fields of a time in turn, and remembers whether all were as expected.
class TimeFields {
 public:
  explicit TimeFields(std::string_view text) : rest_(text) {}

  bool were_all_valid() const { return is_valid_ && rest_.empty(); }

  int two_digits(int least, int most) {
    const bool are_digits = rest_.size() >= 2 && is_digit(rest_[0]) && is_digit(rest_[1]);
    const int number = are_digits ? (rest_[0] - '0') * 10 + (rest_[1] - '0') : -1;
    if (are_digits) rest_.remove_prefix(2);
    if (number < least || number > most) is_valid_ = false;
    return number;
  }

  /// The same, after `separator`.
  int two_digits(char separator, int least, int most) {
    if (!accept(separator)) is_valid_ = false;
    return two_digits(least, most);
  }

  /// YAML's writers put a space where ISO 8601 has a T.
  int hour() {
    if (!accept('T') && !accept('t') && !accept(' ')) is_valid_ = false;
    return two_digits(0, 23);
  }

  int nanosecond() {
    if (!accept('.')) return 0;
    std::string digits(take_while(rest_, decimal_digits));
    if (digits.empty()) is_valid_ = false;
    digits.resize(9, '0');
    return parse_integer<int>(digits).value_or(0);
  }

  /// Reads Z, +05, +0530 or +05:30.
  std::optional<int> utc_offset_minutes() {
    accept(' ');
    if (accept('Z')) return 0;
    const bool is_west = accept('-');
    if (!is_west && !accept('+')) return std::nullopt;
    int minutes = 60 * two_digits(0, 23);
    if (accept(':') || !rest_.empty()) minutes += two_digits(0, 59);
    return is_west ? -minutes : minutes;
  }

 private:
  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

}  // namespace detail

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

  /// Reads ISO 8601, with a T or a space. Nothing if the text is anything else.
  [[nodiscard]] static std::optional<Timestamp> parse(TextView text) {
    detail::TimeFields fields(text);
    const int century = fields.two_digits(0, 99);
    const Timestamp time{.year = 100 * century + fields.two_digits(0, 99),
                         .month = fields.two_digits('-', 1, 12),
                         .day = fields.two_digits('-', 1, 31),
                         .hour = fields.hour(),
                         .minute = fields.two_digits(':', 0, 59),
                         .second = fields.two_digits(':', 0, 60),
                         .nanosecond = fields.nanosecond(),
                         .utc_offset_minutes = fields.utc_offset_minutes()};
    return fields.were_all_valid() ? std::optional(time) : std::nullopt;
  }

  /// ISO 8601, such as `2022-05-24T10:42:57.461646`.
  [[nodiscard]] std::string text() const {
    std::string out;
    const auto field = [&](const char* separator, int number, std::size_t digits = 2) {
      out += separator;
      detail::append_padded(out, number, digits);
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
      field(*utc_offset_minutes < 0 ? "-" : "+", std::abs(*utc_offset_minutes) / 60);
      field(":", std::abs(*utc_offset_minutes) % 60);
    }
    return out;
  }

  bool operator==(const Timestamp&) const = default;
};

}  // namespace jobmeta::inline v0_2
