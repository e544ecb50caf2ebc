#pragma once

#include "jobmeta/core/language.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// Writes the text that `dump(format)` gives for the front end that `path` names.
template <class Dump>
void save(const std::string& path, const Dump& dump) {
  const FileType type = file_type(path);
  if (type == FileType::other) throw error_in_file<ValueError>({.file = path}, unknown_file_type);
  std::string text;
  try {
    text = type == FileType::json ? dump(Json()) : dump(Yaml());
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
    throw InputError(
        unknown_word("machine or file", machine, {built_in.begin(), built_in.end()}) +
        "\nFor a machine file, give its name with the ending, or put its folder in JOBMETA_MACHINE_PATH.");
  }
  return load_template(machine);
}

/// Writes a .json, .yaml or .yml file in one step; a failure, which is an Error, leaves the old file whole.
/// What would not load again as it is, is a ValueError.
inline void save_group(const Group& group, const FilePath& path) {
  detail::save(path, [&](auto format) { return dump_group<decltype(format)>(group); });
}

inline void save_computer(const Computer& computer, const FilePath& path) {
  detail::save(path, [&](auto format) { return dump_computer<decltype(format)>(computer); });
}

}  // namespace jobmeta::inline v0_2
