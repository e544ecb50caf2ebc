#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/script/computer_options.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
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
};

/// The settings of one call, matched with a Computer's resources.
struct Call {
  Given given;
  std::optional<std::string> extra;  // Replaces the Computer's.

  /// The settings must outlive it. Throws ValueError.
  Call(const ResourceTable& table, const Settings& settings, const Owner& owner) : given(table.size()) {
    for (const auto& [name, value] : settings) {
      check_owner(value, owner);
      if (equal_ignoring_case(name, "extra") && !table.find(name)) {
        read_extra(value);
        continue;
      }
      const Term*& formula = given[table.index_of(name)];
      if (formula != nullptr) throw ValueError(cat({name, " is given twice"}), {.resource = name});
      formula = term_of(value);
    }
  }

 private:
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
