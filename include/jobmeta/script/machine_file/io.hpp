#pragma once

#include <string>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/machine_file/detail/machine_search.hpp"
#include "jobmeta/script/machine_file/machine_reader.hpp"
#include "jobmeta/script/machine_file/machine_writer.hpp"

// Machine files through a front end that the caller names. Reading throws InputError.
namespace jobmeta::inline v0_2 {

/// From a machine file's text: `parse_computer<Yaml>(text)`.
template <DocumentReader FrontEnd>
[[nodiscard]] Computer parse_computer(TextView text, const std::string& origin = "text") {
  detail::check_size(text.size(), limits::machine_file_bytes, origin);
  return detail::within_memory(
      origin, [&] { return computer_from_document(FrontEnd::parse(detail::padded_copy(text), origin)); });
}

/// From a machine file, whatever its name ends in. The files that it extends are read in the same way.
template <DocumentReader FrontEnd>
[[nodiscard]] Computer load_computer(const FilePath& path) {
  return detail::load_machine(path, detail::parse_machine_file<FrontEnd>);
}

/// A machine file that reloads to the same scripts. Throws ValueError for a Computer that is not all data.
template <DocumentWriter FrontEnd>
[[nodiscard]] std::string dump_computer(const Computer& computer) {
  return detail::faithful_text<FrontEnd>(
      to_document(computer), limits::machine_file_bytes,
      [](const Document& again) { detail::require_same(again, to_document(computer_from_document(again))); });
}

}  // namespace jobmeta::inline v0_2
