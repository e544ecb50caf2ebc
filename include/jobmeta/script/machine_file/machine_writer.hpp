#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline void write_option(const Field<ResourceOptions>& field, const OptionText& text, DocumentBuilder& out) {
  out.key(field.name);
  if (!text) return out.null();
  const std::optional<int> number = parse_integer<int>(*text);
  const bool is_number = field.notation == Notation::formula && number && cat({*number}) == *text;
  if (is_number || field.notation == Notation::boolean) return out.literal(*text);
  out.text(*text);
}

inline bool has_changed(const ResourceOptions& resource, const ResourceOptions& base) {
  return std::ranges::any_of(resource_fields, [&](const Field<ResourceOptions>& field) {
    return field.write(resource) != field.write(base);
  });
}

/// The oldest version in which the file means the same, so that older releases can read what they can.
inline int version_for(const ComputerData& data, const ComputerData& base) {
  const bool is_new = std::ranges::any_of(data.resources.all(), [&](const ResourceOptions& resource) {
    return base.is_variable(resource.name) ||
           (base.yields(resource.name) &&
            has_changed(resource, base.resources[base.resources.index_of(resource.name)]));
  });
  return is_new ? machine_file_version : 1;
}

/// The options in which `resource` differs from `base`, which is null for a new one.
inline void write_resource(const ResourceOptions& resource, const ResourceOptions* base,
                           DocumentBuilder& out) {
  const ResourceOptions usual = base != nullptr ? *base : ResourceOptions();
  if (base != nullptr && !has_changed(resource, usual)) return;
  out.key(resource.name).begin_map();
  for (const Field<ResourceOptions>& field : resource_fields) {
    if (field.write(resource) != field.write(usual)) write_option(field, field.write(resource), out);
  }
  out.end();
}

inline void add_time_units(ResourceOptions& resource) {
  for (const Field<ResourceOptions>& field : resource_fields) {
    const std::string text = field.formula != nullptr ? field.write(resource).value_or("") : "";
    if (is_digits(text)) field.read(resource, text + "s");
  }
}

inline void write_resources(const ComputerData& data, const ResourceTable& base, int version,
                            DocumentBuilder& out) {
  const ResourceTable& table = data.resources;
  const ResourceSet used = resources_in_use(table);
  for (std::size_t i = 0; i < table.size(); ++i) {
    ResourceOptions resource = table[i];
    check_names(resource, table);
    if (version >= 2 && needs_time_unit(data, resource)) add_time_units(resource);
    const std::optional<std::size_t> in_base = resource.own ? std::nullopt : base.find(resource.name);
    // The reader takes a new resource that nothing uses for a misspelt one, unless it is hidden.
    if (!in_base && base.size() > 0 && !used.contains(i)) resource.hidden = true;
    write_resource(resource, in_base ? &base[*in_base] : nullptr, out);
  }
}

inline void check_is_data(const ComputerOptions& options) {
  if (options.directives) throw ValueError("a Computer with a directives hook cannot be saved");
  if (options.dialect || options.client || !options.launchers.empty()) {
    throw ValueError("a Computer with a dialect, client or launcher of its own cannot be saved");
  }
  if (options.script_template && is_template_path(*options.script_template)) {
    throw ValueError(
        "a template of one line without placeholders cannot be saved: it would be read as a path");
  }
}

}  // namespace detail

/// A machine file with all that differs from the Computer's scheduler or template. Throws ValueError if it
/// has code of a program's own, or follows a standalone Resource: those are not data.
[[nodiscard]] inline Document to_document(const Computer& computer) {
  const ComputerOptions& options = detail::data_of(computer).options;
  detail::check_is_data(options);
  const detail::ComputerData base = detail::computer_data(
      {.scheduler = options.scheduler, .script_template = options.script_template}, "template");
  DocumentBuilder out;
  out.begin_map();
  const int version = detail::version_for(detail::data_of(computer), base);
  out.key("version").literal(version);
  for (const auto& field : detail::machine_fields) {
    const bool shapes_base = detail::is_one_of(field.name, {"scheduler", "template"});
    const detail::OptionText text = field.write(options);
    if (text && text != field.write(shapes_base ? ComputerOptions() : base.options))
      out.key(field.name).text(*text);
  }
  out.key("resources").begin_map();
  detail::write_resources(detail::data_of(computer), base.resources, version, out);
  out.end();
  out.end();
  return out.finish();
}

}  // namespace jobmeta::inline v0_2
