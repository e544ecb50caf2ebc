#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "jobmeta/script/resources/detail/evaluation.hpp"

namespace jobmeta::inline v0_2::detail {

/// Which resources must have values, and which of those lack one. Names come in the order of definition.
class Requirements {
 public:
  explicit Requirements(Evaluation& evaluation) : values_(evaluation), table_(evaluation.table()) {}

  /// Those that are not optional and have no default, and those that a resource in use needs.
  std::vector<std::string> required() {
    std::vector<char> marks(table_.size());
    for (std::size_t i = 0; i < table_.size(); ++i) {
      const bool is_required = !table_[i].optional && table_[i].default_value.empty();
      if (is_required) marks[i] = 1;
      if (table_[i].needs.empty() || (!is_required && !has_value(i))) continue;
      for (const std::string& name : table_[i].needs) marks[table_.index_of(name)] = 1;
    }
    return names(marks);
  }

  /// Where a needed value is a formula, the resources that it lacks stand in its place.
  std::vector<std::string> missing() {
    for (std::size_t i = 0; i < table_.size(); ++i) {
      const bool is_due = !table_[i].optional && !has_value(i) && !is_replaced(i);
      if (is_due) demand(i);
      if (table_[i].needs.empty() || (!is_due && !has_value(i))) continue;
      for (const std::string& name : table_[i].needs) demand(table_.index_of(name));
    }
    return names(missing_);
  }

 private:
  bool has_value(std::size_t index) { return values_.value(index).has_value() && !values_.is_assumed(index); }

  bool is_replaced(std::size_t index) {
    if (replaced_.empty()) {
      replaced_.resize(table_.size());
      for (std::size_t i = 0; i < table_.size(); ++i) {
        if (table_[i].replaces.empty() || !has_value(i)) continue;
        for (const std::string& name : table_[i].replaces) replaced_[table_.index_of(name)] = 1;
      }
    }
    return replaced_[index] != 0;
  }

  void demand(std::size_t wanted) {
    if (has_value(wanted) || is_replaced(wanted)) return;
    missing_.resize(table_.size());
    seen_.resize(table_.size());
    for (std::vector<std::size_t> open{wanted}; !open.empty();) {
      const std::size_t index = open.back();
      open.pop_back();
      if (seen_[index] != 0) continue;
      seen_[index] = 1;
      const std::size_t before = open.size();
      for_each_reference(values_.formula(index), [&](const Term& reference) {
        const auto input = reference.op == Op::name ? table_.find(reference.name) : std::nullopt;
        if (input && *input != index && !has_value(*input)) open.push_back(*input);
      });
      if (open.size() == before) blame(index);
    }
    // Formulas that name each other in branches not taken leave no one to blame but the resource itself.
    if (!any_missing_) blame(wanted);
  }

  void blame(std::size_t index) {
    missing_[index] = 1;
    any_missing_ = true;
  }

  std::vector<std::string> names(const std::vector<char>& marks) const {
    std::vector<std::string> list;
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (marks[i] != 0) list.push_back(table_[i].name);
    }
    return list;
  }

  Evaluation& values_;
  const ResourceTable& table_;
  std::vector<char> replaced_;
  std::vector<char> missing_;
  std::vector<char> seen_;
  bool any_missing_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
