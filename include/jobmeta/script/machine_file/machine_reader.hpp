#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/document.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::string_view empty_value_advice =
    "expected a value, found nothing; in YAML, put text that starts with # in quotes";

/// Runs `read`, and gives a fault in it the place of `node`.
template <class Read>
auto at_node(Document::Node node, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

/// A scalar, or a list of them joined by `separator`.
inline std::string joined_text(Document::Node node, std::string_view separator) {
  if (node.kind() != Document::Kind::list) return std::string(node.text());
  std::string text;
  for (const Document::Node item : node) {
    if (item.is_null()) item.fail(empty_value_advice);
    append_item(text, separator, item.text());
  }
  return text;
}

inline ResourceOptions read_resource(Document::Node node, const ResourceTable& base) {
  const auto index = base.find(node.key());
  ResourceOptions resource = index ? base[*index] : ResourceOptions{.name = std::string(node.key())};
  if (node.is_scalar()) at_node(node, [&] { resource.default_value = DynamicValue::parse(node.text()); });
  for (const Document::Node option : node.is_scalar() ? node : node.map()) {
    const OptionField& field = *at_node(option, [&] { return &choose("key", option.key(), option_fields); });
    if (field.formula != nullptr && option.kind() == Document::Kind::map) {
      option.fail("expected a value, found a map; put a formula in quotes, as in \"{mpi * 2}\"");
    }
    const OptionText text = option.is_null()         ? OptionText()
                            : field.names != nullptr ? joined_text(option, ",")
                                                     : std::string(option.text());
    at_node(option, [&] { field.read(resource, text); });
  }
  return at_node(node, [&] { return checked_definition(std::move(resource), nullptr); });
}

inline void read_resources(Document::Node map, Computer& computer) {
  const ResourceTable base = computer.machine().resources;
  ResourceTable all = base;
  ResourceTable given;
  for (const Document::Node node : map.map()) {
    if (given.find(node.key())) node.fail("duplicate resource: names match in any letter case");
    all.put(given[given.put(read_resource(node, base))]);
  }
  for (const Document::Node node : map) {
    at_node(node, [&] { check_names(all[all.index_of(node.key())], all); });
  }
  at_node(map, [&] { computer.define(given.all()); });
  if (base.size() == 0) return;
  const std::vector<char> used = resources_in_use(computer.machine());
  for (const Document::Node node : map) {
    if (base.find(node.key()) || used[all.index_of(node.key())] != 0) continue;
    node.fail(cat({base.unknown(node.key()),
                   " (a new resource needs a flag, a formula that names it, or hidden: true)"}));
  }
}

inline ComputerOptions read_options(Document::Node root) {
  ComputerOptions options;
  std::vector<std::string_view> keys{"version", "resources"};
  for (const MachineField& field : machine_fields) keys.push_back(field.name);
  for (const Document::Node node : root) {
    std::size_t index = 0;
    while (index < keys.size() && keys[index] != node.key()) ++index;
    if (index == keys.size()) node.fail(unknown_word("key", node.key(), keys));
    if (index < 2) continue;
    if (node.is_null()) node.fail(empty_value_advice);
    const std::string text = node.key() == "extra" ? joined_text(node, "\n") : std::string(node.text());
    at_node(node, [&] { machine_fields.at(index - 2).read(options, text); });
  }
  return options;
}

/// Checks what a template names, once nothing more can be added to it.
inline void check_template_names(const Machine& machine) {
  if (!machine.parsed_template) return;
  std::vector<char> checked(machine.resources.size());
  for (const Template::Hole& hole : machine.parsed_template->holes) {
    if (hole.resource == npos || checked[hole.resource] != 0) continue;
    checked[hole.resource] = 1;
    try {
      check_names(machine.resources[hole.resource], machine.resources);
    } catch (const ValueError& error) {
      throw InputError(cat({machine.parsed_template->origin, ":", hole.line, ": ", error.what()}));
    }
  }
}

}  // namespace detail

/// The Computer that a machine file describes. A template's path counts from `directory`. Throws InputError.
inline Computer computer_from_document(const Document& document, const std::string& directory = {}) {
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
  std::string origin = "template";
  if (options.script_template && detail::is_template_path(*options.script_template)) {
    origin = (options.script_template->starts_with('/') ? "" : directory) + *options.script_template;
    options.script_template = detail::at_node(
        root.at("template"), [&] { return detail::read_file(origin, limits::machine_file_bytes); });
  }
  if (const auto name = root.find("scheduler")) {
    detail::at_node(*name, [&] { detail::choose("scheduler", name->text(), detail::schedulers); });
  }
  Computer computer = detail::at_node(root, [&] { return Computer(std::move(options), origin); });
  if (const auto resources = root.find("resources")) detail::read_resources(*resources, computer);
  detail::at_node(root, [&] { detail::check_template_names(computer.machine()); });
  return computer;
}

}  // namespace jobmeta::inline v0_2
