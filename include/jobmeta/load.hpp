#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file_type.hpp"
#include "jobmeta/core/detail/write_file.hpp"
#include "jobmeta/discover.hpp"
#include "jobmeta/group.hpp"
#include "jobmeta/json.hpp"
#include "jobmeta/script.hpp"
#include "jobmeta/yaml.hpp"

// Files by name: the ending, in any letter case, picks the front end. Reading throws InputError.
namespace jobmeta::inline v0_2 {
namespace detail {

/// Writes `document` in the format that `path` names, once `load` has taken the text. See faithful_text().
template <class Load>
void save(const Document& document, const std::string& path, std::size_t limit, const Load& load) {
  const FileType type = file_type(path);
  if (type == FileType::other) throw error_in_file<ValueError>({.file = path}, unknown_file_type);
  std::string text;
  try {
    text = type == FileType::json ? faithful_text<Json>(document, limit, load)
                                  : faithful_text<Yaml>(document, limit, load);
  } catch (const ValueError& refusal) {
    throw error_in_file<ValueError>({.file = path}, cat({"not saved: ", refusal.what()}));
  }
  write_file(path, text);
}

inline Document parse_by_ending(const std::string& path) {
  return file_type(path) == FileType::json ? parse_machine_file<Json>(path) : parse_machine_file<Yaml>(path);
}

}  // namespace detail

/// A built-in's name, a .json, .yaml or .yml machine file, the bare name of one in JOBMETA_MACHINE_PATH, or
/// any other file, which is read as a template.
[[nodiscard]] inline Computer load_computer(const FilePath& machine) {
  const std::vector<std::string> built_in = scheduler_names();
  if (std::ranges::count(built_in, detail::lowered(machine)) > 0) return Computer({.scheduler = machine});
  const std::string path = detail::find_machine(machine).value_or(machine);
  if (detail::file_type(path) != detail::FileType::other)
    return detail::load_machine(path, detail::parse_by_ending);
  if (!detail::contains_any(machine, "./") && !detail::exists(machine)) {
    throw InputError(unknown_word("machine or file", machine, {built_in.begin(), built_in.end()}));
  }
  return load_template(machine);
}

/// Writes a .json, .yaml or .yml file in one step; a failure, which is an Error, leaves the old file whole.
/// What would not load again as it is, is a ValueError.
inline void save_group(const Group& group, const FilePath& path) {
  detail::save(to_document(group), path, limits::group_file_bytes, detail::read_group_file);
}

inline void save_computer(const Computer& computer, const FilePath& path) {
  detail::save(to_document(computer), path, limits::machine_file_bytes, [](const Document& again) {
    detail::require_same(again, to_document(computer_from_document(again)));
  });
}

}  // namespace jobmeta::inline v0_2
