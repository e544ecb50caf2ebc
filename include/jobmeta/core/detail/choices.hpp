#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

// Words chosen from a fixed set, and the message for one that is not in it.
namespace jobmeta::inline v0_2::detail {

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

/// `unknown <what> "<word>"`, then the nearest of `known` or, if none is near, the first of them.
inline std::string unknown_word(std::string_view what, std::string_view word,
                                const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_compared = 64;
  constexpr std::size_t most_listed = 24;
  std::string_view nearest;
  std::size_t least = 2 * (word.size() / 3) + 2;  // In half edits, so that a part of a word can lie between.
  for (const std::string_view candidate : known) {
    if (word.size() > longest_compared || candidate.size() > longest_compared) continue;
    std::size_t distance = 2 * edit_distance(word, candidate);
    const bool overlaps = contains(candidate, word) || contains(word, candidate);
    if (distance > 3 && overlaps && word.size() > 2 && candidate.size() > 2) distance = 3;
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  const std::string start = cat({"unknown ", what, " ", excerpt(word)});
  if (!nearest.empty()) return cat({start, "; did you mean ", excerpt(nearest), "?"});
  std::string list;
  for (std::size_t i = 0; i < known.size() && i <= most_listed; ++i) {
    append_item(list, ", ", i < most_listed ? known[i] : "...");
  }
  return cat({start, list.empty() ? "; there are none" : "; expected one of: ", list});
}

/// The row of `table` whose `name` is `word`, in any letter case. Throws ValueError.
template <class Table>
const auto& choose(std::string_view what, std::string_view word, const Table& table) {
  std::vector<std::string_view> names;
  for (const auto& row : table) {
    if (equal_ignoring_case(row.name, word)) return row;
  }
  for (const auto& row : table) names.push_back(row.name);
  throw ValueError(unknown_word(what, word, names));
}

/// A table row that gives an enumerator its word.
template <class Enum>
struct Named {
  std::string_view name;
  Enum value;
};

template <class Table, class Enum>
constexpr std::string_view name_of(Enum value, const Table& table) {
  for (const auto& row : table) {
    if (row.value == value) return row.name;
  }
  return {};
}

}  // namespace jobmeta::inline v0_2::detail
