#pragma once

#include <algorithm>
#include <string_view>
#include <variant>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/request/detail/built_in_resources.hpp"

// The slips in a program's own dialect that would give wrong scripts. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// Whether the row writes the text of another built-in resource than the one that it names.
inline bool has_wrong_member(const Option& option) {
  const auto* text = std::get_if<Option::Text>(&option.value);
  return text != nullptr && std::ranges::any_of(built_in_resources, [&](const BuiltInResource& resource) {
           return resource.name == option.resource && resource.member != RequestMember(*text);
         });
}

inline void check_row(const Dialect& dialect, const Option& option) {
  const auto fail = [&](std::string_view problem) {
    throw ValueError(cat({"the row for ", option.resource, " in the dialect ", dialect.name, " ", problem}));
  };
  if (std::holds_alternative<Option::Elsewhere>(option.value) && !option.flag.empty()) {
    fail("has a flag, but no member or function that gives its value");
  }
  if (has_wrong_member(option)) fail("takes its value from another resource's member");
  const bool starts_arrays = option.resource == "array" && dialect.reach != DirectiveReach::nowhere &&
                             !std::holds_alternative<Option::Unsupported>(option.value);
  if (starts_arrays && dialect.array_index.empty()) fail("needs array_index, to tell each element its index");
}

inline void check_dialect(const Dialect& dialect) {
  if (dialect.name.empty() || trim(dialect.pragma).empty() || dialect.quote == nullptr) {
    throw ValueError("a dialect needs a name, a pragma and a function that quotes");
  }
  std::vector<std::string_view> names;
  names.reserve(built_in_resources.size() + dialect.resources.size());
  for (const BuiltInResource& resource : built_in_resources) names.push_back(resource.name);
  for (const ResourceOptions& resource : dialect.resources) names.emplace_back(resource.name);
  for (const Option& option : dialect.options) {
    if (option.resource.empty()) continue;
    if (std::ranges::count(names, std::string_view(option.resource)) == 0) {
      throw ValueError(
          cat({"the dialect ", dialect.name, ": ", unknown_word("resource", option.resource, names)}));
    }
    check_row(dialect, option);
  }
}

}  // namespace jobmeta::inline v0_2::detail
