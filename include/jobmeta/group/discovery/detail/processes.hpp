#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

// What Linux's /proc says of the processes above this one. Where it is hidden, the answers are empty or
// false.
namespace jobmeta::inline v0_2::detail {

inline std::string read_process_file(const Environment& environment, std::string_view pid,
                                     std::string_view name) {
  const std::optional<std::string> proc = environment.proc_directory();
  if (!proc || (pid != "self" && !is_digits(pid))) return {};
  try {
    return read_file(cat({*proc, "/", pid, "/", name}), 4 * limits::mebibyte, Content::any);
  } catch (const InputError&) {
    return {};
  }
}

inline std::string parent_of(const Environment& environment, std::string_view pid) {
  constexpr std::string_view label = "\nPPid:";
  const std::string status = read_process_file(environment, pid, "status");
  const std::size_t field = status.find(label);
  if (field == npos) return {};
  std::string_view rest = std::string_view(status).substr(field + label.size());
  return std::string(trim(take_until(rest, '\n')));
}

/// This process and those above it, from the nearest.
inline std::vector<std::string> lineage(const Environment& environment) {
  constexpr std::size_t most_ancestors = 64;
  std::vector<std::string> pids{"self"};
  while (pids.size() <= most_ancestors) {
    std::string parent = parent_of(environment, pids.back());
    if (parent.empty() || parent == "0") break;
    pids.push_back(std::move(parent));
  }
  return pids;
}

/// Whether a process above this one, up to `last` if that is among them, has `part` in its name.
inline bool has_ancestor(const Environment& environment, std::string_view part, std::string_view last) {
  for (const std::string& pid : lineage(environment)) {
    if (contains(read_process_file(environment, pid, "comm"), part)) return true;
    if (pid == last) break;
  }
  return false;
}

/// This process, or the one above it, that the nearest process called `daemon` started. Empty if there is
/// none.
inline std::string started_by(const Environment& environment, std::string_view daemon) {
  const std::vector<std::string> pids = lineage(environment);
  for (std::size_t i = 1; i < pids.size(); ++i) {
    if (trim(read_process_file(environment, pids[i], "comm")) == daemon) return pids[i - 1];
  }
  return {};
}

/// Whether the process `pid` was started with those of `variables` that are set, and with their present
/// values.
inline bool was_started_with(const Environment& environment, std::string_view pid,
                             const std::vector<std::string>& variables) {
  const std::string at_start = read_process_file(environment, pid, "environ");
  if (at_start.empty()) return false;
  const std::vector<std::string_view> assignments = split(at_start, std::string_view("\0", 1));
  return std::all_of(variables.begin(), variables.end(), [&](const std::string& variable) {
    const std::optional<std::string_view> value = environment.get(variable);
    return !value || std::find(assignments.begin(), assignments.end(), cat({variable, "=", *value})) !=
                         assignments.end();
  });
}

}  // namespace jobmeta::inline v0_2::detail
