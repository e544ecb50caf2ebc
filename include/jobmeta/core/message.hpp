#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/invisible.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"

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
        best = std::min(best, cost[(i - back_i) * width + j - back_j] + price);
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

/// A user's text for a message: in quotes, on one line, in UTF-8, and shortened if long.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 80;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string_view rest = detail::whole_characters(text, longest);
  const bool is_shortened = rest.size() < text.size();
  std::string out = "\"";
  while (!rest.empty()) {
    const std::size_t size = detail::character_size(rest);
    if (rest.front() == '\n') {
      out += "\\n";
    } else if (size == 0 || detail::is_control(rest.front()) || detail::invisible_at(rest) != nullptr) {
      for (const char c : rest.substr(0, std::max<std::size_t>(size, 1))) {
        const std::size_t byte = static_cast<unsigned char>(c);
        detail::append(out, {"\\x", hex.substr(byte / 16, 1), hex.substr(byte % 16, 1)});
      }
    } else {
      out += rest.substr(0, size);
    }
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out += is_shortened ? "...\"" : "\"";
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
