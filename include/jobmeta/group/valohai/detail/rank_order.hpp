#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// A whole number of any length, as Python has them.
struct LongInteger {
  bool is_negative = false;
  std::string digits;  // Without leading zeros, so that zero has none.

  /// Nothing if Python's int() would refuse `text`.
  static std::optional<LongInteger> parse(std::string_view text) {
    text = trim(text);
    const bool has_minus = skip(text, "-");
    if (!has_minus) skip(text, "+");
    if (text.starts_with('_') || text.ends_with('_') || contains(text, "__")) return std::nullopt;
    std::string all(text);
    std::erase(all, '_');
    if (!is_digits(all)) return std::nullopt;
    all.erase(0, all.find_first_not_of('0'));
    return LongInteger{has_minus && !all.empty(), all};
  }

  bool operator<(const LongInteger& other) const {
    if (is_negative != other.is_negative) return is_negative;
    return is_negative ? other.magnitude() < magnitude() : magnitude() < other.magnitude();
  }

 private:
  std::pair<std::size_t, std::string_view> magnitude() const { return {digits.size(), digits}; }
};

/// The indices of `keys` in ascending order of the keys, with ties in the given order.
template <class Key>
std::vector<std::size_t> sorted_indices(const std::vector<Key>& keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  return order;
}

/// The order of ids that are 0, 1, 2... in any order, as Valohai's own are. It takes no sorting.
inline std::optional<std::vector<std::size_t>> order_of_plain_ranks(
    const std::vector<std::string_view>& ids) {
  std::vector<std::size_t> order(ids.size(), npos);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::size_t rank = parse_integer<std::size_t>(ids[i]).value_or(npos);
    if (rank >= order.size() || order[rank] != npos) return std::nullopt;
    order[rank] = i;
  }
  return order;
}

/// The indices of `ids` in rank order, as valohai-utils ranks them: by value if all are integers, and else as
/// strings.
inline std::vector<std::size_t> rank_order(const std::vector<std::string_view>& ids) {
  if (auto order = order_of_plain_ranks(ids)) return *std::move(order);
  std::vector<LongInteger> numbers;
  for (const std::string_view id : ids) {
    std::optional<LongInteger> number = LongInteger::parse(id);
    if (!number) return sorted_indices(ids);
    numbers.push_back(*std::move(number));
  }
  return sorted_indices(numbers);
}

}  // namespace jobmeta::inline v0_2::detail
