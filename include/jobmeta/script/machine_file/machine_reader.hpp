#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/document.hpp"
#include "jobmeta/script/machine_file/detail/machine_schema.hpp"
#include "jobmeta/script/machine_file/detail/resource_reader.hpp"
#include "jobmeta/script/shell/detail/shell_lines.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::string_view inline_template = "template";  // Its name in messages.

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

/// `options`, changed by the file's keys. Its extra text follows theirs, with the directives of both on top.
inline ComputerOptions read_options(Document::Node root, ComputerOptions options) {
  const std::string inherited = options.extra;
  for (const Document::Node node : root) {
    if (is_one_of(node.key(), {"version", "extends", "resources"})) continue;
    const auto* field = std::ranges::find(machine_fields, node.key(), &Field<ComputerOptions>::name);
    if (field == machine_fields.end()) node.fail(unknown_word("key", node.key(), machine_keys()));
    const OptionText text = text_of(node, field->notation);
    if (!text) fail_without_value(node);
    at_node(node, [&] { field->read(options, text); });
  }
  if (!inherited.empty() && root.find("extra")) {
    std::string_view first = inherited;
    std::string_view second = options.extra;
    std::string both = take_header(first);
    both += take_header(second);
    append_lines(both, first);
    options.extra = cat({both, second});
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

/// Nothing if the file does not say.
inline std::optional<int> read_version(Document::Node root) {
  const std::optional<Document::Node> node = root.find("version");
  if (!node) return std::nullopt;
  const std::optional<int> version = parse_integer<int>(node->text());
  if (!version || *version < 1 || *version > machine_file_version) {
    node->fail_expected(cat({"1 to ", machine_file_version, ", the newest version that this jobmeta reads"}));
  }
  return version;
}

inline void refuse_bare_times(Document::Node node) {
  if (node.is_scalar() && is_digits(node.text()) && node.text() != "0") {
    node.fail_expected(cat(
        {"a time with its unit, such as ", node.text(), "m for minutes or ", node.text(), "s for seconds"}));
  }
  for (const Document::Node part : node) refuse_bare_times(part);
}

inline void check_time_units(Document::Node resources, const ComputerData& data) {
  for (const Document::Node node : resources) {
    const std::optional<std::size_t> index = data.resources.find(node.key());
    if (!index || !needs_time_unit(data, data.resources[*index]) || says(node, "own")) continue;
    if (node.is_scalar()) refuse_bare_times(node);
    for (const Document::Node option : node) {
      if (is_one_of(lowered(option.key()), {"default", "value", "min", "max"})) refuse_bare_times(option);
    }
  }
}

/// The Computer of a machine file, on top of the one that it extends, if any.
inline Computer read_machine(const Document& document, const std::string& directory, const Computer* parent) {
  const Document::Node root = document.root();
  if (root.kind() != Document::Kind::map)
    root.fail_expected("a map with keys such as scheduler and resources");
  std::optional<int> version = read_version(root);
  if (const auto extends = root.find("extends")) {
    if (parent == nullptr) extends->fail("only a file that load_computer() reads can extend another");
    for (const char* key : {"scheduler", "template"}) {
      const auto node = root.find(key);
      if (node && lowered(node->text()) != parent->options().scheduler)
        node->fail("this comes from the file that is extended");
    }
    version = machine_file_version;
  }

  ComputerOptions options = read_options(root, parent != nullptr ? parent->options() : ComputerOptions());
  std::string origin(inline_template);
  if (options.script_template && is_template_path(*options.script_template)) {
    origin = (options.script_template->starts_with('/') ? "" : directory) + *options.script_template;
    options.script_template =
        at_node(root.at("template"), [&] { return read_file(origin, limits::machine_file_bytes); });
  }
  if (const auto name = root.find("scheduler")) {
    at_node(*name, [&] { choose("scheduler", name->text(), built_in_dialects()); });
  }
  Computer computer = at_machine(document, [&] { return Computer(std::move(options), origin); });
  if (parent != nullptr) at_machine(document, [&] { computer.define(parent->resources()); });
  if (const auto resources = root.find("resources")) {
    if (read_version(root) >= 2) check_time_units(*resources, data_of(computer));
    read_resources(*resources, version, computer);
  }
  at_machine(document, [&] { check_template_names(computer); });
  return computer;
}

}  // namespace detail

/// The Computer that a machine file describes. A template's path counts from `directory`. Throws InputError.
[[nodiscard]] inline Computer computer_from_document(const Document& document,
                                                     const std::string& directory = {}) {
  return detail::read_machine(document, directory, nullptr);
}

}  // namespace jobmeta::inline v0_2
