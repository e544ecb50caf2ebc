#pragma once

#include <optional>
#include <string>

#include "jobmeta/core/error.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/valohai/io.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads a group file. The front ends lie outside group/, so whoever has them passes one in.
using GroupLoader = Group (*)(const std::string& path);

/// The loader of a program that has no front end.
[[noreturn]] inline Group refuse_to_load(const std::string& path) {
  throw NoAnswerError(needs_front_end(path), {.file = path});
}

/// A member of a Valohai distributed task.
inline Source valohai_source(GroupLoader load) {
  const auto read = [load](const EnvironmentReader& in) {
    const std::optional<std::string> path = default_group_file(in.environment());
    return path ? Fact<Group>{load(*path), *path} : Fact<Group>();
  };
  return {.name = "valohai", .precedence = Precedence::platform, .read_group = read};
}

}  // namespace jobmeta::inline v0_2::detail
