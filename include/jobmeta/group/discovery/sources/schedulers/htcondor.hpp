#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// A process of HTCondor's parallel universe. Its "nodes" are slots, of which a host may have several.
inline std::optional<LaunchFacts> read_htcondor(const EnvironmentReader& in) {
  if (!in.has("_CONDOR_PROCNO")) return std::nullopt;
  return LaunchFacts{.rank = in.index("_CONDOR_PROCNO"),
                     .size = in.count("_CONDOR_NPROCS"),
                     .port_key = in.key({"_CONDOR_REMOTE_SPOOL_DIR"})};
}

/// A job may run any launcher in its slots, so HTCondor counts as what provides the machines.
inline constexpr BuiltInSource htcondor_source{.name = "htcondor",
                                               .precedence = Precedence::platform,
                                               .read_launch = read_htcondor,
                                               .job_variables = {"_CONDOR_PROCNO", "_CONDOR_SCRATCH_DIR"},
                                               .daemon_name = "condor_starter"};

}  // namespace jobmeta::inline v0_2::detail
