#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/import/finding.hpp"

namespace jobmeta::inline v0_2::detail {

/// What stands in the way of a port, and what the caller has said about that.
class Obstacles {
 public:
  /// A setting with empty text drops what has its name.
  explicit Obstacles(const Settings& given) {
    for (const Setting& setting : given) {
      const Value constant = constant_of(setting.value);
      if (constant.is_text() && constant.text().empty()) {
        dropped_.insert(lowered(setting.name));
      } else if (!setting.value.empty()) {
        settings.push_back(setting);
      }
    }
  }

  Settings settings;  // The caller's others.
  std::vector<ScriptFinding> open;

  bool is_given(std::string_view name) const {
    return std::ranges::any_of(
        settings, [&](const Setting& setting) { return equal_ignoring_case(setting.name, name); });
  }

  /// Whether the caller has replaced or dropped it.
  bool is_settled(std::string_view name) {
    names_.insert(lowered(name));
    return is_given(name) || dropped_.contains(lowered(name));
  }

  /// A resource or a directive that cannot be carried over.
  void add(std::size_t line, std::string_view name, std::string_view cause, bool can_be_replaced = true) {
    if (is_settled(name)) return;
    const std::string replace = can_be_replaced ? cat({"replace it with ", name, "=VALUE, or "}) : "";
    open.push_back({line, std::string(cause), cat({replace, "drop it with ", name, "="}), std::string(name)});
  }

  /// Code that would not do the same on the other machine.
  void add_code(std::size_t line, std::string_view cause, std::string name = {}) {
    if (name.empty()) name = cat({"line", line});
    if (is_settled(name) || !reported_.emplace(line, name).second) return;
    open.push_back(
        {line, std::string(cause), cat({"change the line, or keep it as it is with ", name, "="}), name});
  }

  /// Throws ValueError for a name that was dropped but stands for nothing.
  void check_names(const Computer& machine) const {
    for (const std::string& name : dropped_) {
      if (!names_.contains(name) && !machine.has(name))
        throw ValueError(unknown_word("name to drop", name, {names_.begin(), names_.end()}));
    }
  }

 private:
  std::set<std::string> dropped_;
  std::set<std::string> names_;
  std::set<std::pair<std::size_t, std::string>> reported_;
};

}  // namespace jobmeta::inline v0_2::detail
