#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// MVAPICH's mpirun_rsh. Its mpiexec is Hydra.
inline std::optional<LaunchFacts> read_mvapich(const EnvironmentReader& in) {
  if (!in.has("MV2_COMM_WORLD_RANK")) return std::nullopt;
  return LaunchFacts{.rank = in.index("MV2_COMM_WORLD_RANK"),
                     .size = in.count("MV2_COMM_WORLD_SIZE"),
                     .local_rank = in.index("MV2_COMM_WORLD_LOCAL_RANK"),
                     .local_size = in.count("MV2_COMM_WORLD_LOCAL_SIZE")};
}

inline constexpr BuiltInSource mvapich_source{.name = "mvapich",
                                              .precedence = Precedence::mpi,
                                              .read_launch = read_mvapich,
                                              .fingerprint = {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                              .proxy_name = "mpispawn"};

}  // namespace jobmeta::inline v0_2::detail
