#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/machine_file/machine_reader.hpp"

// Computers from job scripts with placeholders. Reading throws InputError.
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

}  // namespace jobmeta::inline v0_2
