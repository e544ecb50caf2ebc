#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/detail/processes.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"

// A scheduler may hand a job all the variables of its submitter. They are told from fresh ones by the process
// that the scheduler started: what it had from the start, no launcher inside the job has set.
namespace jobmeta::inline v0_2::detail {

/// Whether `path` has a job's number after `prefix`, and that is not the one with which `job_id` starts.
inline bool is_folder_of_other_job(std::string_view path, std::string_view prefix, std::string_view job_id) {
  const std::size_t start = path.find(prefix);
  if (start == npos) return false;
  path.remove_prefix(start + prefix.size());
  const std::string_view named = take_while(path, decimal_digits);
  const std::string_view own = take_while(job_id, decimal_digits);
  return !named.empty() && !own.empty() && named != own;
}

inline bool has_any(const EnvironmentReader& in, const std::vector<std::string>& variables) {
  return std::any_of(variables.begin(), variables.end(),
                     [&](const std::string& name) { return in.has(name); });
}

/// The process that `scheduler` started, and that this one descends from. Empty if none is known.
inline std::string task_of(const Source& scheduler, const EnvironmentReader& in) {
  if (!scheduler.task_pid_variable.empty()) return std::string(in.text(scheduler.task_pid_variable));
  if (scheduler.daemon_name.empty() || !has_any(in, scheduler.job_variables)) return {};
  return started_by(in.environment(), scheduler.daemon_name);
}

/// The task that was started with `variables` as they are now, by any scheduler but `owner`. Empty if none
/// was.
inline std::string heir_of(const std::vector<std::string>& variables, const std::vector<Source>& sources,
                           const EnvironmentReader& in, const Source* owner = nullptr) {
  if (!has_any(in, variables)) return {};
  for (const Source& scheduler : sources) {
    if (&scheduler == owner) continue;
    std::string task = task_of(scheduler, in);
    if (was_started_with(in.environment(), task, variables)) return task;
  }
  return {};
}

/// Whether the job that `scheduler`, one of `sources`, tells of is the one that submitted this job.
inline bool has_stale_job(const Source& scheduler, const std::vector<Source>& sources,
                          const EnvironmentReader& in) {
  return !heir_of(scheduler.job_variables, sources, in, &scheduler).empty();
}

/// Whether the ranks that `launcher` tells of are those of the job's submitter.
inline bool has_stale_launch(const Source& launcher, const std::vector<Source>& sources,
                             const EnvironmentReader& in) {
  const std::string task = heir_of(launcher.fingerprint, sources, in);
  if (task.empty()) return false;
  return launcher.proxy_name.empty() || !has_ancestor(in.environment(), launcher.proxy_name, task);
}

}  // namespace jobmeta::inline v0_2::detail
