#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/write_file.hpp"
#include "jobmeta/group.hpp"
#include "jobmeta/json.hpp"
#include "jobmeta/script.hpp"
#include "jobmeta/yaml.hpp"

// Files by name: the ending, in any letter case, picks the front end. Reading throws InputError.
namespace jobmeta::inline v0_2 {
namespace detail {

enum class FileType { json, yaml, other };

inline FileType file_type(const std::string& path) {
  const std::string name = lowered(path);
  if (name.ends_with(".json")) return FileType::json;
  return name.ends_with(".yaml") || name.ends_with(".yml") ? FileType::yaml : FileType::other;
}

inline std::string unknown_file_type(const std::string& path) {
  return cat({path, ": expected a name that ends in .json, .yaml or .yml"});
}

/// Writes `document` in the format that `path` names, once `load` has taken the text. See faithful_text().
template <class Load>
void save(const Document& document, const std::string& path, std::size_t limit, const Load& load) {
  const FileType type = file_type(path);
  if (type == FileType::other) throw ValueError(unknown_file_type(path), {.file = path});
  std::string text;
  try {
    text = type == FileType::json ? faithful_text<Json>(document, limit, load)
                                  : faithful_text<Yaml>(document, limit, load);
  } catch (const ValueError& refusal) {
    throw error_in_file<ValueError>({.file = path}, cat({"not saved: ", refusal.what()}));
  }
  write_file(path, text);
}

}  // namespace detail

/// From a .json, .yaml or .yml file in Valohai's schema. A pipe, such as /dev/stdin, has no ending; it holds
/// JSON if it starts with a brace.
inline Group load_group(const std::string& path) {
  const detail::FileType type = detail::file_type(path);
  if (type == detail::FileType::json) return load_group<Json>(path);
  if (type == detail::FileType::yaml) return load_group<Yaml>(path);
  const std::string text = detail::read_file(path, limits::group_file_bytes);
  if (!path.starts_with("/dev/")) throw InputError(detail::unknown_file_type(path));
  return detail::trim(text).starts_with('{') ? parse_group<Json>(text, path) : parse_group<Yaml>(text, path);
}

/// The group at Valohai's default location;
/// nothing if no file is there, as in a task that is not distributed.
inline std::optional<Group> load_default_group(const Environment& environment = Environment::current()) {
  const std::optional<std::string> path = default_group_file(environment);
  return path ? std::optional(load_group(*path)) : std::nullopt;
}

/// Whether this is a Valohai distributed task. A broken file is an error, not a no.
inline bool is_distributed_task(const Environment& environment = Environment::current()) {
  return load_default_group(environment).has_value();
}

/// The group of whatever launched this process; a group of one if nothing did. It reads variables and local
/// files only. Throws InputError for malformed or contradictory ones.
inline Group discover(const Environment& environment = Environment::current()) {
  return detail::discover_with(environment, load_group);
}

/// A built-in's name, a .json, .yaml or .yml machine file, or any other file, which is read as a template.
inline Computer load_computer(const std::string& machine) {
  const std::vector<std::string> built_in = scheduler_names();
  if (detail::Evaluation::lists(built_in, machine)) return Computer({.scheduler = machine});
  const detail::FileType type = detail::file_type(machine);
  if (type == detail::FileType::json) return load_computer<Json>(machine);
  if (type == detail::FileType::yaml) return load_computer<Yaml>(machine);
  if (!detail::contains_any(machine, "./") && !detail::exists(machine)) {
    throw InputError(unknown_word("machine or file", machine, {built_in.begin(), built_in.end()}));
  }
  return load_template(machine);
}

/// Writes a .json, .yaml or .yml file in one step; a failure, which is an Error, leaves the old file whole.
/// (These two are templates so that only their callers compile the writers.)
template <std::same_as<Group> T>
void save_group(const T& group, const std::string& path) {
  detail::save(to_document(group), path, limits::group_file_bytes, group_from_document);
}

template <std::derived_from<Computer> T>
void save_computer(const T& computer, const std::string& path) {
  detail::save(to_document(computer), path, limits::machine_file_bytes, [](const Document& again) {
    detail::require_same(again, to_document(computer_from_document(again)));
  });
}

}  // namespace jobmeta::inline v0_2
