#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/resources/detail/option_text.hpp"

// What reading and writing a machine file share.
namespace jobmeta::inline v0_2::detail {

inline constexpr int machine_file_version = 2;

template <auto... Path>
constexpr Field<ComputerOptions> machine_field(std::string_view name, Notation notation = Notation::text) {
  return field<ComputerOptions, Path...>(name, notation);
}

inline constexpr Field<ComputerOptions> port_field{
    "port",
    [](ComputerOptions& options, const OptionText& text) {
      options.connection.port = parse_port(*text);
      if (!options.connection.port)
        throw ValueError(cat({"expected ", port_description, ", found ", excerpt(*text)}));
    },
    [](const ComputerOptions& options) {
      return options.connection.port ? cat({*options.connection.port}) : OptionText();
    }};

inline constexpr Field<ComputerOptions> timeout_field{
    "timeout",
    [](ComputerOptions& options, const OptionText& text) {
      options.connection.timeout = std::chrono::seconds(read_time(text).amount.ceil());
    },
    [](const ComputerOptions& options) {
      return OptionText(cat({options.connection.timeout.count(), "s"}));
    }};

/// The keys other than `version`, `extends` and `resources`. None of them takes null.
inline constexpr std::array machine_fields{
    machine_field<&ComputerOptions::scheduler>("scheduler"),
    machine_field<&ComputerOptions::submitter>("submitter"),
    machine_field<&ComputerOptions::id_pattern>("id_pattern"),
    machine_field<&ComputerOptions::pragma>("pragma"),
    machine_field<&ComputerOptions::shebang>("shebang"),
    machine_field<&ComputerOptions::tag>("tag"),
    machine_field<&ComputerOptions::separator>("separator"),
    machine_field<&ComputerOptions::connection, &Connection::host>("host"),
    machine_field<&ComputerOptions::connection, &Connection::user>("user"),
    machine_field<&ComputerOptions::connection, &Connection::ssh>("ssh"),
    port_field,
    timeout_field,
    machine_field<&ComputerOptions::script_as_argument>("script_as_argument"),
    machine_field<&ComputerOptions::empty_treatment>("empty_treatment"),
    machine_field<&ComputerOptions::extra>("extra", Notation::lines),
    machine_field<&ComputerOptions::script_template>("template"),
};

/// All the keys at the top of a machine file.
inline std::vector<std::string_view> machine_keys() {
  std::vector<std::string_view> keys{"version", "extends", "resources"};
  for (const Field<ComputerOptions>& each : machine_fields) keys.push_back(each.name);
  return keys;
}

/// Whether a machine file's `template` names a file: text without a # has no placeholders.
constexpr bool is_template_path(std::string_view text) { return !text.empty() && !contains_any(text, "#\n"); }

/// The resources that something in the table reads, so that a value for them is not lost.
inline ResourceSet resources_in_use(const ResourceTable& table) {
  ResourceSet used;
  const auto use = [&](std::string_view name) {
    if (const auto index = table.find(name)) used.insert(*index);
  };
  for (const ResourceOptions& resource : table.all()) {
    if (!resource.flag.empty() || resource.hidden || resource.name.starts_with(variable_prefix))
      use(resource.name);
    for_each_reference(resource, [&](const Term& reference) { use(reference.name); });
  }
  return used;
}

/// Throws ValueError if `resource` names one that `table` lacks, or that a file could not name.
inline void check_names(const ResourceOptions& resource, const ResourceTable& table) {
  const auto check = [&](const std::string& name) {
    if (!table.find(name)) throw resource_error(resource.name, table.unknown(name));
  };
  std::ranges::for_each(resource.needs, check);
  std::ranges::for_each(resource.replaces, check);
  for_each_reference(resource, [&](const Term& reference) {
    if (reference.link)
      throw resource_error(resource.name, "a standalone Resource in a formula cannot be saved");
    if (!is_formula_name(reference.name)) {
      throw resource_error(resource.name, "a formula in text cannot name " + excerpt(reference.name));
    }
    check(reference.name);
  });
}

/// Whether version 2 wants a unit in the values of this resource, which schedulers read in different ones.
inline bool needs_time_unit(const ComputerData& data, const ResourceOptions& resource) {
  return data.is_built_in() && resource.format == Format::time && !resource.own &&
         is_one_of(resource.name, {"time", "warning"});
}

}  // namespace jobmeta::inline v0_2::detail
