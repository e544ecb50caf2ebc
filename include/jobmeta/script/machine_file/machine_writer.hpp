#pragma once

#include <cstddef>
#include <vector>

#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline void write_resource(const ResourceOptions& resource, const ResourceOptions* base,
                           DocumentBuilder& out) {
  bool is_open = false;
  const auto open = [&] {
    if (!is_open) out.key(resource.name).begin_map();
    is_open = true;
  };
  if (base == nullptr) open();
  for (const OptionField& field : option_fields) {
    const OptionText text = field.write(resource);
    if (text == field.write(base != nullptr ? *base : ResourceOptions())) continue;
    open();
    out.key(field.name);
    const bool is_number =
        text && field.formula != nullptr && cat({parse_integer<int>(*text).value_or(0)}) == *text;
    !text ? out.null() : is_number || field.boolean != nullptr ? out.literal(*text) : out.text(*text);
  }
  if (is_open) out.end();
}

}  // namespace detail

/// A machine file with all that differs from the Computer's scheduler or template.
/// Throws ValueError if it has a `directives` hook or follows a standalone Resource: those are not data.
inline Document to_document(const Computer& computer) {
  const detail::Machine& machine = computer.machine();
  if (machine.options.directives) throw ValueError("a Computer with a directives hook cannot be saved");
  ComputerOptions options = machine.options;
  if (options.script_template && detail::is_template_path(*options.script_template)) {
    throw ValueError(
        "a template of one line without placeholders cannot be saved: it would be read as a path");
  }
  const detail::Machine base({.scheduler = options.scheduler, .script_template = options.script_template},
                             "template");
  DocumentBuilder out;
  out.begin_map();
  out.key("version").literal(detail::machine_file_version);
  for (const detail::MachineField& field : detail::machine_fields) {
    const bool shapes_base = field.name == "scheduler" || field.name == "template";
    const detail::OptionText text = field.write(options);
    if (text && text != field.write(shapes_base ? ComputerOptions() : base.options)) {
      out.key(field.name).text(*text);
    }
  }
  out.key("resources").begin_map();
  const std::vector<char> used = detail::resources_in_use(machine);
  for (std::size_t i = 0; i < machine.resources.size(); ++i) {
    ResourceOptions resource = machine.resources[i];
    detail::check_names(resource, machine.resources);
    const bool is_new = i >= base.resources.size();
    if (is_new && used[i] == 0 && base.resources.size() > 0) {
      resource.hidden = true;  // Or it would pass for a typo.
    }
    detail::write_resource(resource, is_new ? nullptr : &base.resources[i], out);
  }
  out.end();
  out.end();
  return out.finish();
}

}  // namespace jobmeta::inline v0_2
