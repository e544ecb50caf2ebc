#pragma once

#include <optional>

#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// PBS Pro and Torque. Neither numbers ranks.
inline std::optional<AllocationFacts> read_pbs_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("PBS_JOBID") && !in.has("PBS_NODEFILE")) return std::nullopt;
  AllocationFacts job{.job_id = in.word("PBS_JOBID").value, .port_key = in.key({"PBS_JOBID"})};
  read_node_file(in, "PBS_NODEFILE", NodeFileFormat::line_per_slot, job);
  return job;
}

inline Source pbs_source() {
  return {.name = "pbs", .precedence = Precedence::scheduler, .read_allocation = read_pbs_job};
}

}  // namespace jobmeta::inline v0_2::detail
