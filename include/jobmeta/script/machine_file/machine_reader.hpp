#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/document.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::string_view inline_template = "template";  // Its name in messages.

[[noreturn]] inline void fail_without_value(Document::Node node) {
  node.fail("expected a value, found nothing; in YAML, put text that starts with # in quotes");
}

/// Runs `read`, and gives a fault in it the place of `node`.
template <class Read>
auto at_node(Document::Node node, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    node.fail(error.what(), error.resource());
  }
}

/// The same for the machine as a whole. A fault in a template keeps its own file, or is placed at its key.
template <class Read>
auto at_machine(const Document& document, const Read& read) {
  const Document::Node root = document.root();
  try {
    return read();
  } catch (const InputError& error) {
    if (error.file() != inline_template) throw;
    throw error_in_file({document.origin(), root.at("template").line(), error.resource()}, error.what());
  } catch (const Error& error) {
    root.fail(error.what(), error.resource());
  }
}

/// The text of an option; nothing for null. Names and lines may come as a list.
inline OptionText text_of(Document::Node node, Notation notation) {
  if (node.is_commented_out()) fail_without_value(node);
  if (node.is_null()) return std::nullopt;
  if (notation == Notation::formula && node.kind() == Document::Kind::map) {
    node.fail("expected a value, found a map; put a formula in quotes, as in \"{mpi * 2}\"");
  }
  const bool takes_list = notation == Notation::names || notation == Notation::lines;
  if (!takes_list || node.kind() != Document::Kind::list) return std::string(node.text());
  std::string text;
  for (const Document::Node item : node) {
    if (item.is_null()) fail_without_value(item);
    append_item(text, notation == Notation::names ? "," : "\n", item.text());
  }
  return text;
}

/// A resource of `base` with some options changed, or a new one. A single value is its default.
inline ResourceOptions read_resource(Document::Node node, const ResourceTable& base) {
  const auto index = base.find(node.key());
  ResourceOptions resource = index ? base[*index] : ResourceOptions{.name = std::string(node.key())};
  if (node.is_commented_out()) fail_without_value(node);
  if (node.is_scalar()) {
    resource.default_value = at_node(node, [&] { return DynamicValue::parse(node.text()); });
  } else {
    for (const Document::Node option : node.map()) {
      const auto* field = at_node(option, [&] { return &choose("key", option.key(), resource_fields); });
      const OptionText text = text_of(option, field->notation);
      try {
        field->read(resource, text);
      } catch (const Error& error) {
        option.fail(error.what(), resource.name);
      }
    }
  }
  return at_node(node, [&] { return checked_definition(std::move(resource), nullptr, base.use()); });
}

inline void read_resources(Document::Node map, Computer& computer) {
  const ResourceTable base = data_of(computer).resources;
  ResourceTable all = base;
  ResourceTable given;
  for (const Document::Node node : map.map()) {
    if (given.find(node.key())) node.fail("duplicate resource: names match in any letter case");
    const ResourceOptions resource = read_resource(node, base);
    given.put(resource);
    all.put(resource);
  }
  for (const Document::Node node : map) {
    at_node(node, [&] { check_names(all[all.index_of(node.key())], all); });
  }
  at_node(map, [&] { computer.define(given.all()); });

  // Beside a built-in or a template, a new resource that nothing reads is most likely a misspelt one.
  if (base.size() == 0) return;
  const ResourceSet used = resources_in_use(all);
  for (const Document::Node node : map) {
    if (base.find(node.key()) || used.contains(all.index_of(node.key()))) continue;
    node.fail(cat({base.unknown(node.key()),
                   " (a new resource needs a flag, a formula that names it, or hidden: true)"}));
  }
}

inline ComputerOptions read_options(Document::Node root) {
  ComputerOptions options;
  for (const Document::Node node : root) {
    if (is_one_of(node.key(), {"version", "resources"})) continue;
    const auto* field = std::ranges::find(machine_fields, node.key(), &Field<ComputerOptions>::name);
    if (field == machine_fields.end()) node.fail(unknown_word("key", node.key(), machine_keys()));
    const OptionText text = text_of(node, field->notation);
    if (!text) fail_without_value(node);
    at_node(node, [&] { field->read(options, text); });
  }
  return options;
}

/// Checks what a template's placeholders name, once nothing more can be added to it. Throws InputError.
inline void check_template_names(const Computer& computer) {
  const ComputerData& data = data_of(computer);
  if (!data.job_template) return;
  ResourceSet checked;
  for (const TemplateLine& line : data.job_template->lines) {
    for (const Hole& hole : line.holes) {
      if (!hole.resource || !checked.insert(*hole.resource).second) continue;
      try {
        check_names(data.resources[*hole.resource], data.resources);
      } catch (const ValueError& error) {
        throw error_in_file({data.job_template->origin, line.number, error.resource()}, error.what());
      }
    }
  }
}

}  // namespace detail

/// The Computer that a machine file describes. A template's path counts from `directory`. Throws InputError.
[[nodiscard]] inline Computer computer_from_document(const Document& document,
                                                     const std::string& directory = {}) {
  const Document::Node root = document.root();
  if (root.kind() != Document::Kind::map) {
    root.fail_expected("a map with keys such as scheduler and resources");
  }
  if (const auto version = root.find("version");
      version && version->text() != detail::cat({detail::machine_file_version})) {
    version->fail_expected(
        detail::cat({detail::machine_file_version, ", the newest version that this jobmeta reads"}));
  }
  ComputerOptions options = detail::read_options(root);
  std::string origin(detail::inline_template);
  if (options.script_template && detail::is_template_path(*options.script_template)) {
    origin = (options.script_template->starts_with('/') ? "" : directory) + *options.script_template;
    options.script_template = detail::at_node(
        root.at("template"), [&] { return detail::read_file(origin, limits::machine_file_bytes); });
  }
  if (const auto name = root.find("scheduler")) {
    detail::at_node(*name, [&] { detail::choose("scheduler", name->text(), built_in_dialects()); });
  }
  Computer computer = detail::at_machine(document, [&] { return Computer(std::move(options), origin); });
  if (const auto resources = root.find("resources")) detail::read_resources(*resources, computer);
  detail::at_machine(document, [&] { detail::check_template_names(computer); });
  return computer;
}

}  // namespace jobmeta::inline v0_2
