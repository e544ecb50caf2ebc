#pragma once

#include <vector>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/frameworks/torchrun.hpp"
#include "jobmeta/group/discovery/sources/mpi/mpich.hpp"
#include "jobmeta/group/discovery/sources/mpi/openmpi.hpp"
#include "jobmeta/group/discovery/sources/mpi/pals.hpp"
#include "jobmeta/group/discovery/sources/mpi/pmi.hpp"
#include "jobmeta/group/discovery/sources/platforms/valohai.hpp"
#include "jobmeta/group/discovery/sources/schedulers/flux.hpp"
#include "jobmeta/group/discovery/sources/schedulers/lsf.hpp"
#include "jobmeta/group/discovery/sources/schedulers/pbs.hpp"
#include "jobmeta/group/discovery/sources/schedulers/sge.hpp"
#include "jobmeta/group/discovery/sources/schedulers/slurm.hpp"

namespace jobmeta::inline v0_2::detail {

/// Among sources of one precedence, the first that is present wins.
inline std::vector<Source> built_in_sources(GroupLoader loader) {
  return {
      torchrun_source(), openmpi_source(), mpich_source(),         flux_source(),
      slurm_source(),    pals_source(),    lsf_source(),
      pmi_source(),  // It comes after the launchers that also speak PMI.
      pbs_source(),      sge_source(),     valohai_source(loader),
  };
}

}  // namespace jobmeta::inline v0_2::detail
