#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/machine_file/machine_reader.hpp"
#include "jobmeta/script/machine_file/machine_writer.hpp"

// Templates, and machine files through a front end that the caller names. Reading throws InputError.
namespace jobmeta::inline v0_2 {

namespace detail {

/// Whether `text` starts, after any comments, with a key of a machine file in YAML or JSON.
inline bool starts_like_machine_file(std::string_view text) {
  if (text.starts_with("#!")) return false;
  take_header(text);
  take_while(text, "-{\"' \t\r\n");
  const std::string_view key = leading_name(text);
  text.remove_prefix(key.size());
  take_while(text, "\"' ");
  return text.starts_with(':') && std::ranges::count(machine_keys(), key) > 0;
}

/// Throws InputError for a file that is read as a template only because of its name.
inline void check_is_template(const Computer& computer, const std::string& path) {
  const ComputerData& data = data_of(computer);
  const std::string_view text = plain_text(*data.options.script_template, path);
  const bool is_script = text.starts_with("#!") || data.dialect || !data.job_template->lines.empty();
  if (is_script && !starts_like_machine_file(text)) return;
  throw error_in_file({.file = path}, cat({is_script ? "this looks like a machine file"
                                                     : "this has no #! line, directive or placeholder",
                                           ", but it is read as a job script template; a machine file's name "
                                           "must end in .yaml, .yml or .json"}));
}

}  // namespace detail

/// A Computer whose resources are the placeholders of `text`. `origin` names it in messages.
[[nodiscard]] inline Computer parse_template(TextView text, const std::string& origin = "template") {
  Computer computer({.script_template = std::string(text)}, origin);
  detail::check_template_names(computer);
  return computer;
}

/// The same from a file, which must have a #! line, a directive or a placeholder.
[[nodiscard]] inline Computer load_template(const FilePath& path) {
  Computer computer = parse_template(detail::read_file(path, limits::machine_file_bytes), path);
  detail::check_is_template(computer, path);
  return computer;
}

/// From a machine file's text: `parse_computer<Yaml>(text)`.
template <DocumentReader FrontEnd>
[[nodiscard]] Computer parse_computer(TextView text, const std::string& origin = "text") {
  detail::check_size(text.size(), limits::machine_file_bytes, origin);
  return detail::within_memory(
      origin, [&] { return computer_from_document(FrontEnd::parse(detail::padded_copy(text), origin)); });
}

/// From a machine file, whatever its name ends in.
template <DocumentReader FrontEnd>
[[nodiscard]] Computer load_computer(const FilePath& path) {
  const Document document = FrontEnd::parse(detail::read_file(path, limits::machine_file_bytes), path);
  return detail::within_memory(
      path, [&] { return computer_from_document(document, path.substr(0, path.rfind('/') + 1)); });
}

/// A machine file that reloads to the same scripts. Throws ValueError for a Computer that is not all data.
template <DocumentWriter FrontEnd>
[[nodiscard]] std::string dump_computer(const Computer& computer) {
  return detail::faithful_text<FrontEnd>(
      to_document(computer), limits::machine_file_bytes,
      [](const Document& again) { static_cast<void>(computer_from_document(again)); });
}

}  // namespace jobmeta::inline v0_2
