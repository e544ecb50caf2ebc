#pragma once

#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/machine_file/machine_reader.hpp"
#include "jobmeta/script/machine_file/machine_writer.hpp"

// Templates, and machine files through a front end that the caller names. Reading throws InputError.
namespace jobmeta::inline v0_2 {

/// A Computer whose resources are the placeholders of `text`. `origin` names it in messages.
inline Computer parse_template(std::string_view text, const std::string& origin = "template") {
  Computer computer({.script_template = std::string(text)}, origin);
  detail::check_template_names(computer.machine());
  return computer;
}

inline Computer load_template(const std::string& path) {
  return parse_template(detail::read_file(path, limits::machine_file_bytes), path);
}

/// From a machine file's text: `parse_computer<Yaml>(text)`.
template <DocumentReader Format>
Computer parse_computer(std::string_view text, const std::string& origin = "text") {
  detail::check_size(text.size(), limits::machine_file_bytes, origin);
  return computer_from_document(Format::parse(detail::padded_copy(text), origin));
}

/// From a machine file, whatever its name ends in.
template <DocumentReader Format>
Computer load_computer(const std::string& path) {
  const Document document = Format::parse(detail::read_file(path, limits::machine_file_bytes), path);
  return computer_from_document(document, path.substr(0, path.rfind('/') + 1));
}

/// A machine file that reloads to the same scripts. Throws ValueError for a Computer that is not all data.
template <DocumentWriter Format>
std::string dump_computer(const Computer& computer) {
  return Format::write(to_document(computer));
}

}  // namespace jobmeta::inline v0_2
