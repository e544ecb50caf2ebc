#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/script/resources/detail/evaluation.hpp"

namespace jobmeta::inline v0_2::detail {

/// Positions in a ResourceTable, which are in the order of definition.
using ResourceSet = std::set<std::size_t>;

inline std::vector<std::string> names_of(const ResourceSet& resources, const ResourceTable& table) {
  std::vector<std::string> names;
  for (const std::size_t index : resources) names.push_back(table[index].name);
  return names;
}

inline std::string missing_message(const std::vector<std::string>& names) {
  return cat({"missing required arguments: ['", join(names, "', '"), "']"});
}

/// Finds the resources that must have values, and those of them that lack one.
class Requirements {
 public:
  /// The values of the `assumed` resources were chosen for the caller, and meet no requirement.
  explicit Requirements(Evaluation& values, ResourceSet assumed = {})
      : values_(values), table_(values.table()), assumed_(std::move(assumed)) {
    for (std::size_t i = 0; i < table_.size(); ++i) {
      if (table_[i].replaces.empty() || !has_value(i)) continue;
      for (const std::string& name : table_[i].replaces) replaced_.insert(table_.index_of(name));
    }
    for (std::size_t i = 0; i < table_.size(); ++i) add_needs_of(i);
  }

  /// Those that are not optional and have no default, and those that a resource in use needs.
  const ResourceSet& required() const { return required_; }

  const ResourceSet& missing() const { return missing_; }

  void require(std::size_t index) { required_.insert(index); }

  /// Notes that the resource at `wanted` must have a value and has none. Where it is a formula, the
  /// resources which that lacks are missing in its place.
  void lack(std::size_t wanted) {
    std::vector<std::size_t> open{wanted};
    while (!open.empty()) {
      const std::size_t index = open.back();
      open.pop_back();
      if (!followed_.insert(index).second) continue;
      const std::vector<std::size_t> inputs = unset_inputs(index);
      if (inputs.empty()) missing_.insert(index);
      open.insert(open.end(), inputs.begin(), inputs.end());
    }
    // Formulas can name each other in branches that are not taken, which leaves only this one to ask for.
    if (missing_.empty()) missing_.insert(wanted);
  }

  /// Throws ValueError if any is missing.
  void check() const {
    if (missing_.empty()) return;
    const std::vector<std::string> names = names_of(missing_, table_);
    throw ValueError(missing_message(names), {.resource = names.front()});
  }

 private:
  bool has_value(std::size_t index) { return values_.value(index).has_value() && !assumed_.contains(index); }
  bool is_absent(std::size_t index) { return !has_value(index) && !replaced_.contains(index); }

  void add_needs_of(std::size_t index) {
    const ResourceOptions& resource = table_[index];
    const bool is_required = !resource.optional && resource.default_value.empty();
    const bool is_lacking = !resource.optional && is_absent(index);
    if (is_required) require(index);
    if (is_lacking) lack(index);
    for (const std::string& name : resource.needs) {
      const std::size_t needed = table_.index_of(name);
      if (is_required || has_value(index)) require(needed);
      if ((is_lacking || has_value(index)) && is_absent(needed)) lack(needed);
    }
  }

  std::vector<std::size_t> unset_inputs(std::size_t index) {
    std::vector<std::size_t> inputs;
    for_each_reference(values_.formula(index), [&](const Term& reference) {
      const auto input = reference.op == Op::name ? table_.find(reference.name) : std::nullopt;
      if (input && *input != index && !has_value(*input)) inputs.push_back(*input);
    });
    return inputs;
  }

  Evaluation& values_;
  const ResourceTable& table_;
  ResourceSet assumed_;
  ResourceSet replaced_;
  ResourceSet followed_;
  ResourceSet required_;
  ResourceSet missing_;
};

}  // namespace jobmeta::inline v0_2::detail
