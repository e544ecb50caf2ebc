#pragma once

#include <optional>
#include <string>

#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// OAR. It runs the script on the first node, and numbers no ranks.
inline std::optional<AllocationFacts> read_oar_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  const std::string file_variable = in.first_set({"OAR_NODEFILE", "OAR_NODE_FILE"});
  if (!in.has("OAR_JOB_ID") && file_variable.empty()) return std::nullopt;
  AllocationFacts job{.job_id = in.word("OAR_JOB_ID").value, .port_key = in.key({"OAR_JOB_ID"})};
  read_node_file(in, file_variable, NodeFileFormat::line_per_slot, job);
  return job;
}

inline constexpr BuiltInSource oar_source{.name = "oar",
                                          .precedence = Precedence::scheduler,
                                          .read_allocation = read_oar_job,
                                          .job_variables = {"OAR_JOB_ID"}};

}  // namespace jobmeta::inline v0_2::detail
