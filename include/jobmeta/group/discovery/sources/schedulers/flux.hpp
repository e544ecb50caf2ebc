#pragma once

#include <optional>
#include <string>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// A task of a Flux job. Flux puts no host list in the environment.
inline std::optional<LaunchFacts> read_flux_task(const EnvironmentReader& in) {
  if (!in.has("FLUX_TASK_RANK")) return std::nullopt;
  return LaunchFacts{.rank = in.index("FLUX_TASK_RANK"),
                     .size = in.count("FLUX_JOB_SIZE"),
                     .local_rank = in.index("FLUX_TASK_LOCAL_ID"),
                     .node_count = in.count("FLUX_JOB_NNODES"),
                     .port_key = in.key({"FLUX_JOB_ID"})};
}

inline std::optional<AllocationFacts> read_flux_job(const EnvironmentReader& in, ProcessRole role) {
  const Fact<std::string> id = in.word(in.first_set({"FLUX_ENCLOSING_ID", "FLUX_JOB_ID"}));
  if (!id) return std::nullopt;
  AllocationFacts job{.job_id = id.value, .port_key = id, .launcher = "flux run"};
  if (role == ProcessRole::alone)
    job.notes.emplace_back("Flux puts no hosts in the environment; `flux getattr hostlist` prints them");
  return job;
}

inline constexpr BuiltInSource flux_source{
    .name = "flux",
    .precedence = Precedence::nested_scheduler,
    .read_launch = read_flux_task,
    .read_allocation = read_flux_job,
    .job_variables = {"FLUX_JOB_ID", "FLUX_ENCLOSING_ID", "FLUX_TASK_RANK"},
    .daemon_name = "flux-shell"};

}  // namespace jobmeta::inline v0_2::detail
