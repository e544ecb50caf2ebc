#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// If Python's int() reads `text`, a key whose byte order is the order of the values, at any length.
inline std::optional<std::string> integer_sort_key(std::string_view text) {
  text = trim(text);
  const bool minus = skip(text, "-");
  if (!minus) skip(text, "+");
  if (text.empty() || text.front() == '_' || text.back() == '_' || contains(text, "__")) return std::nullopt;
  constexpr std::size_t header = 5;  // The sign, then the number of digits, most significant byte first.
  std::string key(header, '\0');
  for (const char c : text) {
    if (c != '_' && !is_digit(c)) return std::nullopt;
    if (c != '_' && (c != '0' || key.size() > header)) key += c;
  }
  const std::size_t digits = key.size() - header;
  for (std::size_t i = 1; i < header; ++i) key[i] = static_cast<char>(digits >> (8 * (header - 1 - i)));
  key[0] = 1;
  if (minus && digits > 0) {
    for (char& c : key) c = static_cast<char>(~c);
    key[0] = 0;
  }
  return key;
}

/// The positions of `ids` in rank order, as valohai-utils ranks them: by value if all are integers, with ties
/// in the given order; else as strings.
inline std::vector<std::size_t> rank_order(const std::vector<std::string_view>& ids) {
  // Valohai numbers its members from 0, and then each id is its rank.
  std::vector<std::size_t> order(ids.size(), npos);
  std::size_t placed = 0;
  for (; placed < ids.size(); ++placed) {
    const std::size_t rank = parse_integer<std::size_t>(ids[placed]).value_or(npos);
    if (rank >= order.size() || order[rank] != npos) break;
    order[rank] = placed;
  }
  if (placed == ids.size()) return order;

  std::vector<std::string> keys;
  for (const std::string_view id : ids) {
    std::optional<std::string> key = integer_sort_key(id);
    if (!key) break;
    keys.push_back(*std::move(key));
  }
  const auto key_of = [&](std::size_t i) {
    return keys.size() == ids.size() ? std::string_view(keys[i]) : ids[i];
  };
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    const int comparison = key_of(a).compare(key_of(b));
    return comparison != 0 ? comparison < 0 : a < b;
  });
  return order;
}

}  // namespace jobmeta::inline v0_2::detail
