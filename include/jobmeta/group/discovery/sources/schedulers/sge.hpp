#pragma once

#include <optional>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/detail/staleness.hpp"
#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

namespace jobmeta::inline v0_2::detail {

inline JobDetails read_sge_details(const EnvironmentReader& in) {
  JobDetails details;
  // RESTARTED tells only whether, not how often.
  if (in.text("RESTARTED") == "0") details.restart_count = 0;
  // Outside an array, these are the word "undefined".
  details.array_index = parse_integer<int>(in.text("SGE_TASK_ID"));
  const int first = parse_integer<int>(in.text("SGE_TASK_FIRST")).value_or(0);
  const int last = parse_integer<int>(in.text("SGE_TASK_LAST")).value_or(0);
  const int step = parse_integer<int>(in.text("SGE_TASK_STEPSIZE")).value_or(0);
  if (details.array_index && first > 0 && last >= first && step > 0)
    details.array_size = (last - first) / step + 1;
  return details;
}

/// Grid Engine. It numbers no ranks.
inline std::optional<AllocationFacts> read_sge_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("PE_HOSTFILE") && !(in.has("JOB_ID") && in.has("NSLOTS"))) return std::nullopt;
  AllocationFacts job{.job_id = in.word("JOB_ID").value,
                      .host = in.host("HOSTNAME"),
                      .port_key = in.key({"JOB_ID", "SGE_TASK_ID"}),
                      .details = read_sge_details(in)};
  // In a task on another node, NSLOTS and NHOSTS tell of that node alone.
  if (in.text("JOB_NAME") != "petask") {
    job.slots = in.count("NSLOTS").value;
    const bool has_one_host = in.count("NHOSTS").value == 1;
    if (has_one_host) job.details.cores = job.slots;
    if (has_one_host && job.host && job.slots)
      job.hosts = {single_host(*job.host.value, *job.slots), "HOSTNAME"};
  }
  // `qsub -V` hands the submitter's file on to a serial job.
  if (!is_folder_of_other_job(in.text("PE_HOSTFILE"), "/active_jobs/", in.text("JOB_ID"))) {
    read_node_file(in, "PE_HOSTFILE", NodeFileFormat::name_and_slots, job);
  }
  return job;
}

inline constexpr BuiltInSource sge_source{.name = "sge",
                                          .precedence = Precedence::scheduler,
                                          .read_allocation = read_sge_job,
                                          .job_variables = {"JOB_ID", "SGE_TASK_ID"},
                                          .daemon_name = "sge_shepherd"};

}  // namespace jobmeta::inline v0_2::detail
