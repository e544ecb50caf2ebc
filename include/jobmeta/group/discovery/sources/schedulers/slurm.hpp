#pragma once

#include <optional>
#include <string>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/schedulers/slurm_step.hpp"

namespace jobmeta::inline v0_2::detail {

inline std::optional<AllocationFacts> read_slurm_job(const EnvironmentReader& in, ProcessRole role) {
  const Fact<std::string> id = in.word(in.first_set({"SLURM_JOB_ID", "SLURM_JOBID"}));
  const std::string list_variable = in.first_set({"SLURM_JOB_NODELIST", "SLURM_NODELIST"});
  if (!id && list_variable.empty() && !in.has("SLURM_NTASKS")) return std::nullopt;
  AllocationFacts job{.job_id = id.value, .host = in.host("SLURMD_NODENAME"), .launcher = "srun"};
  job.details = {.array_index = in.optional_index("SLURM_ARRAY_TASK_ID").value,
                 .array_size = in.optional_count("SLURM_ARRAY_TASK_COUNT").value,
                 .restart_count = in.optional_index("SLURM_RESTART_COUNT").value,
                 .end_time = in.optional_time("SLURM_JOB_END_TIME").value,
                 .cores = slurm_cores(in, 1).value};
  if (id)
    job.port_key = {*id.value + ".job", id.from};  // The ending keeps its port apart from those of its steps.

  const Hostlist names = in.hostlist(list_variable);
  // srun replaces the job's task counts with the step's.
  const bool is_in_step = role == ProcessRole::launched && in.has("SLURM_STEP_NUM_TASKS");
  const Counts counts = is_in_step ? Counts() : in.counts("SLURM_TASKS_PER_NODE");
  const bool has_slots = !names.empty() && counts.size() == names.size();
  job.hosts = {has_slots ? Hosts(names, counts) : Hosts(names), list_variable};
  if (!is_in_step && !has_slots) job.slots = in.count("SLURM_NTASKS").value;
  return job;
}

inline constexpr BuiltInSource slurm_source{.name = "slurm",
                                            .precedence = Precedence::scheduler,
                                            .read_launch = read_slurm_step,
                                            .read_allocation = read_slurm_job,
                                            .job_variables = {"SLURM_JOB_ID", "SLURM_STEP_ID"},
                                            .task_pid_variable = "SLURM_TASK_PID"};

}  // namespace jobmeta::inline v0_2::detail
