#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/script/resources/detail/evaluation.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"

// A value that reaches the script only through formulas is lost if those lack another value.
namespace jobmeta::inline v0_2::detail {

/// The resources at `starts`, and all that their formulas read, directly or not.
inline ResourceSet with_inputs(const Evaluation& values, std::vector<std::size_t> starts) {
  ResourceSet all;
  while (!starts.empty()) {
    const std::size_t index = starts.back();
    starts.pop_back();
    if (!all.insert(index).second) continue;
    for_each_reference(values.formula(index), [&](const Term& reference) {
      const auto input = reference.op == Op::name ? values.table().find(reference.name) : std::nullopt;
      if (input) starts.push_back(*input);
    });
  }
  return all;
}

/// Throws ValueError if a caller's value would be lost in that way. `is_written` tells which resources go
/// into the script themselves.
template <class IsWritten>
void refuse_dropped_values(Evaluation& values, const IsWritten& is_written) {
  const ResourceTable& table = values.table();
  std::vector<std::size_t> blank;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (values.formula(i) != nullptr && !values.value(i).has_value() && is_written(i)) blank.push_back(i);
  }
  if (blank.empty()) return;

  std::vector<std::size_t> written;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (values.value(i).has_value() && is_written(i)) written.push_back(i);
  }
  const ResourceSet arriving = with_inputs(values, written);
  for (const std::size_t index : blank) {
    std::optional<std::size_t> dropped;
    ResourceSet unset;
    for (const std::size_t input : with_inputs(values, {index})) {
      const bool has_value = values.value(input).has_value();
      if (!has_value && values.formula(input) == nullptr) unset.insert(input);
      if (has_value && values.is_given(input) && !arriving.contains(input)) dropped = input;
    }
    if (!dropped || unset.empty()) continue;
    throw resource_error(table[*dropped].name,
                         cat({"it would be dropped, because the formula of ", table[index].name,
                              " also needs ", join(names_of(unset, table), " and ")}));
  }
}

}  // namespace jobmeta::inline v0_2::detail
