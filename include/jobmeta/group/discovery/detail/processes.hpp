#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

// Slurm passes a job or step the whole environment of its submitter, stale ranks and steps included. The
// /proc files of the process that Slurm started, SLURM_TASK_PID, tell what the variables cannot.

/// A file of the process `pid`; empty if it cannot be read.
inline std::string read_process_file(const Finding& found, std::string_view pid, std::string_view name) {
  if (!found.environment->proc_directory() || (pid != "self" && !is_digits(pid))) return {};
  try {
    return read_file(cat({*found.environment->proc_directory(), "/", pid, "/", name}),
                     limits::machine_file_bytes, Content::any);
  } catch (const InputError&) {
    return {};
  }
}

/// Empty if it cannot be read.
inline std::string parent_of(const Finding& found, std::string_view pid) {
  const std::string status = read_process_file(found, pid, "status");
  const std::size_t field = status.find("\nPPid:");
  if (field == npos) return {};
  std::string_view rest = std::string_view(status).substr(field + 6);
  return std::string(trim(take_until(rest, '\n')));
}

/// Whether Hydra's proxy is an ancestor of this process.
inline bool is_under_hydra(const Finding& found) {
  constexpr int most_ancestors = 64;
  std::string pid = parent_of(found, "self");
  for (int i = 0; i < most_ancestors && !pid.empty(); ++i, pid = parent_of(found, pid)) {
    if (contains(read_process_file(found, pid, "comm"), "pmi_proxy")) return true;
  }
  return false;
}

/// What Slurm's daemon calls the step that this process belongs to: `batch`, `3`, or `3+1` for a component.
/// Empty if that cannot be read.
inline std::string slurm_step_title(const Finding& found) {
  const std::string title =
      read_process_file(found, parent_of(found, found.text("SLURM_TASK_PID")), "cmdline");
  std::string_view rest = title;
  if (!skip(rest, cat({"slurmstepd: [", found.text("SLURM_JOB_ID"), "."}))) return {};
  return std::string(take_until(rest, ']'));
}

/// Whether the Slurm task was started with `variables` as they are now,
/// so that no launcher inside it set them.
inline bool predates_slurm_task(const Finding& found, std::string_view variables) {
  const std::string at_start = '\0' + read_process_file(found, found.text("SLURM_TASK_PID"), "environ");
  if (at_start.size() == 1 || variables.empty()) return false;
  for (const std::string_view variable : split(variables)) {
    const std::string_view value = found.text(std::string(variable).c_str());
    const std::string_view end("\0", 1);
    if (!value.empty() && !contains(at_start, cat({end, variable, "=", value, end}))) return false;
  }
  // Hydra's variables can be the same from one launch to the next.
  return found.source != "mpich" || !is_under_hydra(found);
}

}  // namespace jobmeta::inline v0_2::detail
