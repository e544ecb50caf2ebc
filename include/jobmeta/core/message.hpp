#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

// Parts of messages, for the library and for a program's own schedulers and sources.
namespace jobmeta::inline v0_2 {
namespace detail {

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, in any letter case.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> cost((a.size() + 1) * width);
  const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i - 1]) == to_lower(b[j - 1]); };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t best = i + j;
      const auto consider = [&](std::size_t back_i, std::size_t back_j, std::size_t price) {
        const std::size_t total = cost[(i - back_i) * width + j - back_j] + price;
        if (total < best) best = total;
      };
      if (i > 0) consider(1, 0, 1);
      if (j > 0) consider(0, 1, 1);
      if (i > 0 && j > 0) consider(1, 1, same(i, j) ? 0 : 1);
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) consider(2, 2, 1);
      cost[i * width + j] = best;
    }
  }
  return cost.back();
}

}  // namespace detail

/// A user's text for a message: in quotes, on one line, and shortened if long.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 80;
  constexpr std::string_view hex = "0123456789abcdef";
  std::size_t kept = text.size() < longest ? text.size() : longest;
  while (kept > 0 && kept < text.size() && (text[kept] & 0xc0) == 0x80) --kept;  // Whole UTF-8 characters.
  std::string out = "\"";
  for (const char c : text.substr(0, kept)) {
    const auto byte = static_cast<std::size_t>(static_cast<unsigned char>(c));
    if (c == '\n') {
      out += "\\n";
    } else if (detail::is_control(c)) {
      detail::append(out, {"\\x", hex.substr(byte / 16, 1), hex.substr(byte % 16, 1)});
    } else {
      out += c;
    }
  }
  return out += kept < text.size() ? "...\"" : "\"";
}

/// `unknown <what> "<word>"`, then the nearest of `known` or, if none is near, the first of them.
[[nodiscard]] inline std::string unknown_word(std::string_view what, std::string_view word,
                                              const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_compared = 64;
  constexpr std::size_t most_listed = 24;
  std::string_view nearest;
  std::size_t least = 2 * (word.size() / 3) + 2;  // In half edits, so that a part of a word can lie between.
  for (const std::string_view candidate : known) {
    if (word.size() > longest_compared || candidate.size() > longest_compared) continue;
    std::size_t distance = 2 * detail::edit_distance(word, candidate);
    const bool overlaps = detail::contains(candidate, word) || detail::contains(word, candidate);
    if (distance > 3 && overlaps && word.size() > 2 && candidate.size() > 2) distance = 3;
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  const std::string start = detail::cat({"unknown ", what, " ", excerpt(word)});
  if (!nearest.empty()) return detail::cat({start, "; did you mean ", excerpt(nearest), "?"});
  std::string list;
  for (std::size_t i = 0; i < known.size() && i <= most_listed; ++i) {
    detail::append_item(list, ", ", i < most_listed ? known[i] : "...");
  }
  return detail::cat({start, list.empty() ? "; there are none" : "; expected one of: ", list});
}

}  // namespace jobmeta::inline v0_2
