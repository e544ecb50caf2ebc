#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/dialects/detail/limit_text.hpp"

// Values that several schedulers write alike.
namespace jobmeta::inline v0_2::detail {

/// The named values of one record. Of two with the same name, the first counts.
class Fields {
 public:
  /// Returns the value, so that a continuation line can be added to it, or null if the name is taken.
  std::string* add(std::string_view name, std::string_view value) {
    const auto [entry, is_new] = values_.emplace(name, value);
    return is_new ? &entry->second : nullptr;
  }

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }

  /// Empty if there is none.
  [[nodiscard]] std::string_view operator[](std::string_view name) const {
    const auto entry = values_.find(name);
    return entry == values_.end() ? std::string_view() : entry->second;
  }

 private:
  std::map<std::string_view, std::string> values_;  // The names point into the program's output.
};

/// A row of a table that says what a scheduler's word means.
template <class Value>
struct Meaning {
  std::string_view word;
  Value value;
};

template <class Value, std::size_t size>
std::optional<Value> meaning_of(std::string_view word, const std::array<Meaning<Value>, size>& table) {
  const auto row = std::find_if(table.begin(), table.end(), [&](const auto& r) { return r.word == word; });
  return row == table.end() ? std::nullopt : std::optional(row->value);
}

/// A time that was written under TZ=UTC0, as `Sat Jan  2 10:57:37 2027` or `2027-01-02T10:57:37.5`.
inline std::optional<std::chrono::sys_seconds> parse_utc(std::string_view text) {
  constexpr std::array<std::string_view, 12> months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                    "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const bool is_iso = !text.empty() && is_digit(text.front());
  std::vector<std::string_view> words = split(take_until(text, '.'), is_iso ? "-T :" : " :");
  std::string month;
  if (!is_iso && words.size() == 7) {
    month = cat({std::find(months.begin(), months.end(), words[1]) - months.begin() + 1});
    words = {words[6], month, words[2], words[3], words[4], words[5]};
  }
  if (words.size() != 6 || !std::all_of(words.begin(), words.end(), is_digits)) return std::nullopt;
  const auto number = [&](std::size_t i) -> int { return parse_integer<std::int16_t>(words[i]).value_or(0); };
  const std::chrono::year_month_day date = std::chrono::year(number(0)) / number(1) / number(2);
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date) + std::chrono::hours(number(3)) + std::chrono::minutes(number(4)) +
         std::chrono::seconds(number(5));
}

/// The last value of `name` in lists such as `a=1,b=2`, or nothing.
template <class Lists>
std::string_view value_in(const Lists& lists, std::string_view name) {
  std::string_view found;
  for (const std::string_view list : lists) {
    for (std::string_view item : split(list, ",")) {
      if (take_until(item, '=') == name) found = item;
    }
  }
  return found;
}

/// Each host once, in order, with commas between.
inline std::optional<std::string> host_list(const std::vector<std::string_view>& hosts) {
  std::set<std::string_view> seen;
  std::string list;
  for (const std::string_view host : hosts) {
    if (seen.insert(host).second) append_item(list, ",", host);
  }
  return list.empty() ? std::nullopt : std::optional(list);
}

inline std::string with_replaced(std::string_view text, std::string_view pattern, std::string_view value) {
  std::string out;
  for (std::size_t at = text.find(pattern); at != npos; at = text.find(pattern)) {
    append(out, {text.substr(0, at), value});
    text.remove_prefix(at + pattern.size());
  }
  return out += text;
}

}  // namespace jobmeta::inline v0_2::detail
