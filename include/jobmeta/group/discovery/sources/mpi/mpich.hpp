#pragma once

#include <optional>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// Hydra, the mpiexec of MPICH and its relatives. With -pmi-port it gives no size.
inline std::optional<LaunchFacts> read_mpich(const EnvironmentReader& in) {
  const bool has_port = in.has("PMI_PORT") && in.has("PMI_ID");
  if (!in.has("MPI_LOCALRANKID") || !(has_port || in.has("PMI_RANK"))) return std::nullopt;
  LaunchFacts launch{.rank = in.index(has_port ? "PMI_ID" : "PMI_RANK"),
                     .size = has_port ? Fact<int>() : in.count("PMI_SIZE"),
                     .local_rank = in.index("MPI_LOCALRANKID"),
                     .local_size = in.count("MPI_LOCALNRANKS"),
                     .host = in.host("MPIR_CVAR_CH3_INTERFACE_HOSTNAME")};
  // MPICH starts all its proxies in one Slurm step. That is not confirmed for Intel MPI, which gets the job's
  // port.
  if (in.has("SLURM_JOB_ID") && !in.has("I_MPI_ROOT")) {
    launch.port_key = in.key({"SLURM_JOB_ID", "SLURM_STEP_ID"});
    // Each task of a step may run a launch of its own.
    if (launch.local_size.value == launch.size.value)
      append(*launch.port_key.value, {".", in.text("SLURM_PROCID")});
  }
  return launch;
}

inline Source mpich_source() {
  return {.name = "mpich",
          .precedence = Precedence::mpi,
          .read_launch = read_mpich,
          .fingerprint = {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
          .proxy_name = "pmi_proxy"};
}

}  // namespace jobmeta::inline v0_2::detail
