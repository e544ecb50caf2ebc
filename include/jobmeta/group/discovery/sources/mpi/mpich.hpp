#pragma once

#include <optional>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/detail/processes.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// Flux replaces the PMI variables of a job's submitter, but leaves Hydra's others beside its own.
inline bool is_pmi_of_flux(const EnvironmentReader& in) {
  return in.has("FLUX_TASK_RANK") && in.text("PMI_RANK") == in.text("FLUX_TASK_RANK") &&
         in.text("PMI_SIZE") == in.text("FLUX_JOB_SIZE") &&
         !has_ancestor(in.environment(), "pmi_proxy", started_by(in.environment(), "flux-shell"));
}

/// The host that Hydra meant this rank for. srun starts its proxies in an order of its own, so under Slurm
/// the rank may be on another, and the system's name is the one to take.
inline Fact<std::string> read_hydra_host(const EnvironmentReader& in) {
  if (in.has("SLURM_JOB_ID") && in.environment().host_name()) return {};
  return in.host(in.first_set({"PMI_HOSTNAME", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"}));
}

/// Hydra, the mpiexec of MPICH, Intel MPI and MVAPICH. With -pmi-port it gives no size.
inline std::optional<LaunchFacts> read_mpich(const EnvironmentReader& in) {
  const bool has_port = in.has("PMI_PORT") && in.has("PMI_ID");
  if (!in.has("MPI_LOCALRANKID") || !(has_port || in.has("PMI_RANK"))) return std::nullopt;
  if (is_pmi_of_flux(in)) return std::nullopt;
  LaunchFacts launch{.rank = in.index(has_port ? "PMI_ID" : "PMI_RANK"),
                     .size = has_port ? Fact<int>() : in.count("PMI_SIZE"),
                     .local_rank = in.index("MPI_LOCALRANKID"),
                     .local_size = in.count("MPI_LOCALNRANKS"),
                     .host = read_hydra_host(in),
                     .port_key = in.key({"I_MPI_HYDRA_UUID"})};
  // MPICH starts all its proxies in one Slurm step. That is not confirmed for Intel MPI, which names the
  // launch itself.
  if (!launch.port_key && in.has("SLURM_JOB_ID") && !in.has("I_MPI_ROOT")) {
    launch.port_key = in.key({"SLURM_JOB_ID", "SLURM_STEP_ID"});
    // Each task of a step may run a launch of its own.
    if (launch.local_size.value == launch.size.value)
      append(*launch.port_key.value, {".", in.text("SLURM_PROCID")});
  }
  return launch;
}

inline constexpr BuiltInSource mpich_source{.name = "mpich",
                                            .precedence = Precedence::mpi,
                                            .read_launch = read_mpich,
                                            .fingerprint = {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                                            .proxy_name = "pmi_proxy"};

}  // namespace jobmeta::inline v0_2::detail
