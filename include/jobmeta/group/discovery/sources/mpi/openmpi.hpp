#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// Open MPI's mpirun. It lists no hosts, and its own address need not be rank 0's.
inline std::optional<LaunchFacts> read_openmpi(const EnvironmentReader& in) {
  // srun --mpi=pmix sets no OMPI_ variables, so beside its namespace they are left from an earlier launch.
  if (!in.has("OMPI_COMM_WORLD_RANK") || in.text("PMIX_NAMESPACE").starts_with("slurm.")) return std::nullopt;
  return LaunchFacts{.rank = in.index("OMPI_COMM_WORLD_RANK"),
                     .size = in.count("OMPI_COMM_WORLD_SIZE"),
                     .local_rank = in.index("OMPI_COMM_WORLD_LOCAL_RANK"),
                     .local_size = in.count("OMPI_COMM_WORLD_LOCAL_SIZE"),
                     .host = in.host("PMIX_HOSTNAME"),
                     .port_key = in.key({"PMIX_NAMESPACE"})};
}

inline Source openmpi_source() {
  return {.name = "openmpi",
          .precedence = Precedence::mpi,
          .read_launch = read_openmpi,
          .fingerprint = {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"}};
}

}  // namespace jobmeta::inline v0_2::detail
