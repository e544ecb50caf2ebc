#pragma once

#include <array>
#include <string_view>

#include "jobmeta/group/discovery/sources/flux.hpp"
#include "jobmeta/group/discovery/sources/lsf.hpp"
#include "jobmeta/group/discovery/sources/mpich.hpp"
#include "jobmeta/group/discovery/sources/openmpi.hpp"
#include "jobmeta/group/discovery/sources/pals.hpp"
#include "jobmeta/group/discovery/sources/pbs.hpp"
#include "jobmeta/group/discovery/sources/pmi.hpp"
#include "jobmeta/group/discovery/sources/sge.hpp"
#include "jobmeta/group/discovery/sources/slurm.hpp"
#include "jobmeta/group/discovery/sources/torchrun.hpp"
#include "jobmeta/group/discovery/sources/valohai.hpp"

namespace jobmeta::inline v0_2::detail {

struct Source {
  using Reader = bool (*)(Finding&);  // False if the source is absent.

  std::string_view name;
  int level;  // A launcher runs inside those of higher levels. Two of one level must agree.
  Reader read_launch;
  Reader read_allocation;
  std::string_view fingerprint;  // Variables by which one of its launches differs from another.
};

/// The precedence of the sources, innermost first.
inline constexpr std::array<Source, 11> sources{{
    {"torchrun", 0, read_torchrun, nullptr, "RANK WORLD_SIZE MASTER_PORT TORCHELASTIC_ERROR_FILE"},
    {"openmpi", 1, read_openmpi, nullptr, "OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE PMIX_NAMESPACE"},
    {"mpich", 1, read_mpich, nullptr, "MPI_LOCALRANKID MPI_LOCALNRANKS"},
    {"flux", 2, read_flux_task, read_flux_job, "FLUX_TASK_RANK FLUX_JOB_ID"},
    {"slurm", 3, read_slurm_step, read_slurm_job, ""},
    {"pals", 3, read_pals, nullptr, "PALS_RANKID PALS_APID"},
    {"lsf", 3, read_jsrun, read_lsf_job, "JSM_NAMESPACE_RANK PMIX_NAMESPACE"},
    {"pmi", 3, read_pmi, nullptr, "PMI_RANK PMI_ID PMI_SIZE PMIX_RANK PMIX_NAMESPACE"},
    {"pbs", 3, nullptr, read_pbs_job, ""},
    {"sge", 3, nullptr, read_sge_job, ""},
    {"valohai", 4, read_valohai, read_valohai, ""},
}};

}  // namespace jobmeta::inline v0_2::detail
