#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/computer.hpp"

// What reading and writing a machine file share.
namespace jobmeta::inline v0_2::detail {

inline constexpr int machine_file_version = 1;

/// A key of a machine file other than `version` and `resources`.
struct MachineField {
  std::string_view name;
  void (*read)(ComputerOptions& options, const std::string& text);
  OptionText (*write)(const ComputerOptions& options);
};

template <auto Member>
constexpr MachineField text_field(std::string_view name) {
  return {name, [](ComputerOptions& options, const std::string& text) { options.*Member = text; },
          [](const ComputerOptions& options) { return OptionText(options.*Member); }};
}

template <auto Member>
constexpr MachineField connection_field(std::string_view name) {
  return {name, [](ComputerOptions& options, const std::string& text) { options.connection.*Member = text; },
          [](const ComputerOptions& options) { return OptionText(options.connection.*Member); }};
}

inline constexpr std::array<MachineField, 16> machine_fields{{
    text_field<&ComputerOptions::scheduler>("scheduler"),
    text_field<&ComputerOptions::submitter>("submitter"),
    text_field<&ComputerOptions::id_pattern>("id_pattern"),
    text_field<&ComputerOptions::pragma>("pragma"),
    text_field<&ComputerOptions::shebang>("shebang"),
    text_field<&ComputerOptions::tag>("tag"),
    text_field<&ComputerOptions::separator>("separator"),
    connection_field<&Connection::host>("host"),
    connection_field<&Connection::user>("user"),
    connection_field<&Connection::ssh>("ssh"),
    {"port",
     [](ComputerOptions& options, const std::string& text) {
       options.connection.port = parse_integer<std::uint16_t>(text).value_or(0);
       if (options.connection.port == 0) {
         throw ValueError("expected a port from 1 to 65535, found " + excerpt(text));
       }
     },
     [](const ComputerOptions& options) {
       return options.connection.port ? cat({*options.connection.port}) : OptionText();
     }},
    {"timeout",
     [](ComputerOptions& options, const std::string& text) {
       options.connection.timeout = std::chrono::seconds(read_time(text).amount.ceil());
     },
     [](const ComputerOptions& options) {
       return OptionText(cat({options.connection.timeout.count(), "s"}));
     }},
    {"script_as_argument",
     [](ComputerOptions& options, const std::string& text) {
       options.script_as_argument = parse_boolean(text);
     },
     [](const ComputerOptions& options) {
       return OptionText(options.script_as_argument ? "true" : "false");
     }},
    {"empty_treatment",
     [](ComputerOptions& options, const std::string& text) {
       options.empty_treatment = choose("empty_treatment", text, empty_treatment_words).value;
     },
     [](const ComputerOptions& options) {
       return options.empty_treatment ? OptionText(name_of(*options.empty_treatment, empty_treatment_words))
                                      : OptionText();
     }},
    text_field<&ComputerOptions::extra>("extra"),
    text_field<&ComputerOptions::script_template>("template"),
}};

/// Whether a machine file's `template` names a file: text without a # has no placeholders.
constexpr bool is_template_path(std::string_view text) { return !text.empty() && !contains_any(text, "#\n"); }

/// Which resources something in the machine reads, so that a value for them is not lost.
inline std::vector<char> resources_in_use(const Machine& machine) {
  const ResourceTable& table = machine.resources;
  std::vector<char> used(table.size());
  const auto use = [&](std::string_view name) {
    if (const auto index = table.find(name)) used[*index] = 1;
  };
  for (const ResourceOptions& resource : table.all()) {
    if (!resource.flag.empty() || resource.hidden) use(resource.name);
    for (const DynamicValue* formula :
         {&resource.default_value, &resource.value, &resource.min, &resource.max}) {
      for_each_reference(formula->term(), [&](const Term& reference) { use(reference.name); });
    }
  }
  return used;
}

/// Throws ValueError if `resource` names one that `table` lacks.
inline void check_names(const ResourceOptions& resource, const ResourceTable& table) {
  const auto check = [&](const std::string& name) {
    if (!table.find(name)) throw ValueError(cat({resource.name, ": ", table.unknown(name)}));
  };
  for (const std::string& name : resource.needs) check(name);
  for (const std::string& name : resource.replaces) check(name);
  for (const DynamicValue* formula :
       {&resource.default_value, &resource.value, &resource.min, &resource.max}) {
    for_each_reference(formula->term(), [&](const Term& reference) {
      if (reference.link) {
        throw ValueError(cat({resource.name, ": a standalone Resource in a formula cannot be saved"}));
      }
      if (!is_formula_name(reference.name)) {
        throw ValueError(cat({resource.name, ": a formula in text cannot name ", excerpt(reference.name)}));
      }
      check(reference.name);
    });
  }
}

}  // namespace jobmeta::inline v0_2::detail
