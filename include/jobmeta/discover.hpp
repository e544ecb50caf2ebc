#pragma once

#include "jobmeta/core/language.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/file_type.hpp"
#include "jobmeta/group.hpp"
#include "jobmeta/json.hpp"
#include "jobmeta/yaml.hpp"

// Finds this process's group, with both front ends at hand for group files. Needs jobmeta::jobmeta.
namespace jobmeta::inline v0_2 {

/// From a .json, .yaml or .yml file in Valohai's schema. A pipe, such as /dev/stdin, has no ending; it holds
/// JSON if it starts with a brace. Throws InputError.
[[nodiscard]] inline Group load_group(const FilePath& path) {
  std::string text = detail::read_file(path, limits::group_file_bytes);
  const detail::FileType type = detail::file_type(path);
  const bool has_no_ending = type == detail::FileType::other;
  if (has_no_ending && !path.starts_with("/dev/")) throw detail::input_error(path, detail::unknown_file_type);
  const bool is_json = has_no_ending ? detail::trim(text).starts_with('{') : type == detail::FileType::json;
  if (is_json) return detail::group_from_text<Json>(std::move(text), path);
  return detail::group_from_text<Yaml>(std::move(text), path);
}

/// The group at Valohai's default location; nothing if no file is there, as in a task that is not
/// distributed.
[[nodiscard]] inline std::optional<Group> load_default_group(
    const Environment& environment = Environment::current()) {
  const std::optional<std::string> path = default_group_file(environment);
  return path ? std::optional(load_group(*path)) : std::nullopt;
}

/// Whether this is a Valohai distributed task. A broken file is an error, not a no.
[[nodiscard]] inline bool is_distributed_task(const Environment& environment = Environment::current()) {
  return load_default_group(environment).has_value();
}

/// The group of whatever launched this process; a group of one if nothing points to a launcher. It reads
/// variables and local files only. Throws InputError for malformed or contradictory ones.
///
/// Each of `own_sources` comes before the built-in sources of its precedence, and replaces one of its name.
[[nodiscard]] inline Group discover(const Environment& environment = Environment::current(),
                                    const std::vector<Source>& own_sources = {}) {
  return detail::discover_with(
      environment, own_sources, [](const std::string& path) { return load_group(path); }, Json::parse);
}

}  // namespace jobmeta::inline v0_2
