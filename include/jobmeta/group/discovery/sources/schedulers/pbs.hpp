#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// A task that PBS started beside the job's script, which is task 1. Nothing tells how many there are. Torque
/// gives each its slot, which is a rank unless pbsdsh leaves slots out, so other variables may overrule it.
inline std::optional<LaunchFacts> read_pbsdsh_task(const EnvironmentReader& in) {
  std::string_view number = in.text("PBS_TASKNUM");
  take_while(number, "0");
  if (number.empty() || number == "1") return std::nullopt;
  if (in.has("PBS_VNODENUM")) return LaunchFacts{.rank = in.index("PBS_VNODENUM"), .is_hearsay = true};
  return LaunchFacts{.doubt = cat({"PBS_TASKNUM is ", excerpt(in.text("PBS_TASKNUM")),
                                   ", so pbsdsh or its like started this task, and it numbers none"}),
                     .is_hearsay = true};
}

/// `qsub -V` hands an element's index on to a plain job, whose id has no brackets. The scripts for an array
/// of one, which PBS refuses, set the index alone.
inline std::optional<int> read_pbs_array_index(const EnvironmentReader& in) {
  const bool is_from_pbs = in.has("PBS_ARRAY_ID") || in.has("PBS_VERSION");
  if (is_from_pbs && !contains(in.text("PBS_JOBID"), '[')) return std::nullopt;
  return in.optional_index(in.first_set({"PBS_ARRAY_INDEX", "PBS_ARRAYID"})).value;
}

/// PBS Pro and Torque.
inline std::optional<AllocationFacts> read_pbs_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("PBS_JOBID") && !in.has("PBS_NODEFILE")) return std::nullopt;
  AllocationFacts job{.job_id = in.word("PBS_JOBID").value, .port_key = in.key({"PBS_JOBID"})};
  job.details.array_index = read_pbs_array_index(in);
  // Scripts use the name NCPUS for their own ends too, so any other value than a count is passed over.
  const std::optional<int> cores = parse_integer<int>(in.text(in.first_set({"PBS_NUM_PPN", "NCPUS"})));
  if (cores > 0) job.details.cores = cores;
  read_node_file(in, "PBS_NODEFILE", NodeFileFormat::line_per_slot, job);
  return job;
}

inline constexpr BuiltInSource pbs_source{.name = "pbs",
                                          .precedence = Precedence::scheduler,
                                          .read_launch = read_pbsdsh_task,
                                          .read_allocation = read_pbs_job,
                                          .job_variables = {"PBS_JOBID"},
                                          .daemon_name = "pbs_mom"};

}  // namespace jobmeta::inline v0_2::detail
