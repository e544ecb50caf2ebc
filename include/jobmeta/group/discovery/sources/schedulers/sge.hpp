#pragma once

#include <optional>

#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

namespace jobmeta::inline v0_2::detail {

/// Grid Engine. It numbers no ranks.
inline std::optional<AllocationFacts> read_sge_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("PE_HOSTFILE") && !(in.has("JOB_ID") && in.has("NSLOTS"))) return std::nullopt;
  AllocationFacts job{.job_id = in.word("JOB_ID").value,
                      .host = in.host("HOSTNAME"),
                      .port_key = in.key({"JOB_ID", "SGE_TASK_ID"})};
  // In a task on another node, NSLOTS and NHOSTS tell of that node alone.
  if (in.text("JOB_NAME") != "petask") {
    job.slots = in.count("NSLOTS").value;
    if (job.host && job.slots && in.count("NHOSTS").value == 1)
      job.hosts = {single_host(*job.host.value, *job.slots), "HOSTNAME"};
  }
  read_node_file(in, "PE_HOSTFILE", NodeFileFormat::name_and_slots, job);
  return job;
}

inline Source sge_source() {
  return {.name = "sge", .precedence = Precedence::scheduler, .read_allocation = read_sge_job};
}

}  // namespace jobmeta::inline v0_2::detail
