#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

// Words chosen from a fixed set.
namespace jobmeta::inline v0_2::detail {

/// The row of `table` whose `name` is `word`, in any letter case. Throws ValueError.
template <class Table>
const auto& choose(std::string_view what, std::string_view word, const Table& table) {
  const auto found = std::find_if(table.begin(), table.end(),
                                  [&](const auto& row) { return equal_ignoring_case(row.name, word); });
  if (found != table.end()) return *found;
  std::vector<std::string_view> names;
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
