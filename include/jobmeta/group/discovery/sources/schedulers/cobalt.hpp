#pragma once

#include <optional>

#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// Cobalt. It books whole nodes, and numbers no ranks.
inline std::optional<AllocationFacts> read_cobalt_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("COBALT_JOBID") && !in.has("COBALT_NODEFILE")) return std::nullopt;
  AllocationFacts job{.job_id = in.word("COBALT_JOBID").value,
                      .port_key = in.key({"COBALT_JOBID"}),
                      .details = {.end_time = in.optional_time("COBALT_ENDTIME").value}};
  read_node_file(in, "COBALT_NODEFILE", NodeFileFormat::names, job);
  return job;
}

inline constexpr BuiltInSource cobalt_source{.name = "cobalt",
                                             .precedence = Precedence::scheduler,
                                             .read_allocation = read_cobalt_job,
                                             .job_variables = {"COBALT_JOBID"}};

}  // namespace jobmeta::inline v0_2::detail
