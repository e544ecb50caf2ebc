#pragma once

#include <optional>

#include "jobmeta/group/discovery/detail/staleness.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// Whether the variables themselves show that Open MPI's are left from the launch that submitted this job.
/// This serves where /proc is hidden.
inline bool is_openmpi_left_over(const EnvironmentReader& in) {
  // srun --mpi=pmix sets no OMPI_ variables.
  if (in.text("PMIX_NAMESPACE").starts_with("slurm.")) return true;
  // Flux removes the PMIX_ variables, which such an mpirun always sets.
  const bool uses_pmix = in.has("OMPI_MCA_pmix") || in.has("PRTE_LAUNCHED");
  if (uses_pmix && in.has("FLUX_URI") && !in.has("PMIX_NAMESPACE")) return true;
  // mpirun keeps its files in the temporary folder of its job, which PBS names after the job.
  return is_folder_of_other_job(in.text("OMPI_FILE_LOCATION"), "/pbs.", in.text("PBS_JOBID"));
}

/// Open MPI's mpirun. It lists no hosts, and its own address need not be rank 0's.
inline std::optional<LaunchFacts> read_openmpi(const EnvironmentReader& in) {
  if (!in.has("OMPI_COMM_WORLD_RANK") || is_openmpi_left_over(in)) return std::nullopt;
  return LaunchFacts{.rank = in.index("OMPI_COMM_WORLD_RANK"),
                     .size = in.count("OMPI_COMM_WORLD_SIZE"),
                     .local_rank = in.index("OMPI_COMM_WORLD_LOCAL_RANK"),
                     .local_size = in.count("OMPI_COMM_WORLD_LOCAL_SIZE"),
                     .host = in.host("PMIX_HOSTNAME"),
                     .port_key = in.key({"PMIX_NAMESPACE"})};
}

inline constexpr BuiltInSource openmpi_source{
    .name = "openmpi",
    .precedence = Precedence::mpi,
    .read_launch = read_openmpi,
    .fingerprint = {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"}};

}  // namespace jobmeta::inline v0_2::detail
