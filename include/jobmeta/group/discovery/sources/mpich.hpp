#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Hydra, the mpiexec of MPICH and its relatives. With -pmi-port it gives no size.
inline bool read_mpich(Finding& found) {
  const bool has_port = found.has("PMI_PORT") && found.has("PMI_ID");
  if (!found.has("MPI_LOCALRANKID") || !(has_port || found.has("PMI_RANK"))) return false;
  has_port ? found.read_rank("PMI_ID", nullptr) : found.read_rank("PMI_RANK", "PMI_SIZE");
  found.read_local_rank("MPI_LOCALRANKID", "MPI_LOCALNRANKS");
  found.read_host("MPIR_CVAR_CH3_INTERFACE_HOSTNAME");
  // MPICH starts all its proxies in one Slurm step.
  // That is not confirmed for Intel MPI, which gets the job's port.
  if (!found.has("SLURM_JOB_ID") || found.has("I_MPI_ROOT")) return true;
  found.read_port_key({"SLURM_JOB_ID", "SLURM_STEP_ID"});
  // Each task of a step may run a launch of its own.
  if (found.local_size == found.size) append(found.port_key, {".", found.text("SLURM_PROCID")});
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
