#pragma once

#include <vector>

#include "jobmeta/group/discovery/source.hpp"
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
