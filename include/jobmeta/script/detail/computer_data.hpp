#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/script/computer_options.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/request/detail/built_in_resources.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"
#include "jobmeta/script/resources/detail/resource_table.hpp"
#include "jobmeta/script/template/detail/template.hpp"

namespace jobmeta::inline v0_2::detail {

inline constexpr const char* usual_tag = "--";
inline constexpr const char* usual_separator = "=";

/// What a Computer holds.
struct ComputerData {
  ComputerOptions options{};
  ResourceTable resources{};
  std::shared_ptr<const Dialect> dialect{};        // Whose quoting and programs apply, if that is known.
  std::shared_ptr<const Template> job_template{};  // Null unless there is one.

  /// Whether its dialect writes the script, from a Request.
  bool is_built_in() const {
    return dialect && !job_template && (options.dialect || !options.scheduler.empty());
  }

  /// Whether `name` is a built-in resource that version 1 of machine files did not have, so that a machine
  /// may have its own of that name.
  bool yields(std::string_view name) const {
    const std::optional<std::size_t> index = is_built_in() ? resources.find_built_in(name) : std::nullopt;
    if (!index || is_in_version_1(lowered(name))) return false;
    const auto has_name = [&](const auto& resource) { return equal_ignoring_case(resource.name, name); };
    return std::ranges::any_of(built_in_resources, has_name) ||
           std::ranges::any_of(dialect->resources, has_name);
  }

  /// Whether `name` is `env.NAME`, on a machine that has those.
  bool is_variable(std::string_view name) const { return name.starts_with(variable_prefix) && is_built_in(); }
};

/// The settings of one call, matched with a Computer's resources.
struct Call {
  Given given;
  std::optional<std::string> extra;  // Replaces the Computer's.
  std::vector<const Setting*>
      more;  // Variables that the Computer lacks, and further values of a resource that adds up.

  /// The settings must outlive it. Throws ValueError.
  Call(const ComputerData& computer, const Settings& settings, const Owner& owner)
      : given(computer.resources.size()) {
    const ResourceTable& table = computer.resources;
    for (const Setting& setting : settings) {
      const auto& [name, value] = setting;
      check_owner(value, owner);
      if (equal_ignoring_case(name, "extra") && !table.find(name)) {
        read_extra(value);
        continue;
      }
      const std::optional<std::size_t> index = table.find(name);
      if (!index && !computer.is_variable(name)) throw ValueError(table.unknown(name));
      if (index && given[*index] == nullptr) {
        given[*index] = term_of(value);
      } else if (index ? computer.is_built_in() && adds_up(table[*index]) : is_new_variable(name)) {
        more.push_back(&setting);
      } else {
        throw ValueError(cat({name, " is given twice"}), {.resource = name});
      }
    }
  }

 private:
  bool is_new_variable(const std::string& name) const {
    check_variable_name(name);
    return std::ranges::count(more, name, &Setting::name) == 0;
  }

  void read_extra(const DynamicValue& value) {
    if (value.empty()) return;
    if (!constant_of(value).is_code()) {
      throw ValueError("extra is shell code; mark it as such with jobmeta::raw() or --raw",
                       {.resource = "extra"});
    }
    extra = constant_of(value).text();
  }
};

}  // namespace jobmeta::inline v0_2::detail
