#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Open MPI's mpirun. It lists no hosts, and its own address need not be rank 0's.
inline bool read_openmpi(Finding& found) {
  // srun --mpi=pmix sets no OMPI_ variables, so beside its namespace they are left from an earlier launch.
  if (!found.has("OMPI_COMM_WORLD_RANK") || found.text("PMIX_NAMESPACE").starts_with("slurm.")) return false;
  found.read_rank("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
  found.read_local_rank("OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE");
  found.read_host("PMIX_HOSTNAME");
  found.read_port_key({"PMIX_NAMESPACE"});
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
