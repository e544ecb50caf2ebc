#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/frameworks/horovod.hpp"
#include "jobmeta/group/discovery/sources/frameworks/jax.hpp"
#include "jobmeta/group/discovery/sources/frameworks/lightning.hpp"
#include "jobmeta/group/discovery/sources/frameworks/tensorflow.hpp"
#include "jobmeta/group/discovery/sources/frameworks/torchrun.hpp"
#include "jobmeta/group/discovery/sources/mpi/aprun.hpp"
#include "jobmeta/group/discovery/sources/mpi/mpich.hpp"
#include "jobmeta/group/discovery/sources/mpi/mvapich.hpp"
#include "jobmeta/group/discovery/sources/mpi/openmpi.hpp"
#include "jobmeta/group/discovery/sources/mpi/pals.hpp"
#include "jobmeta/group/discovery/sources/mpi/pmi.hpp"
#include "jobmeta/group/discovery/sources/platforms/aws_batch.hpp"
#include "jobmeta/group/discovery/sources/platforms/kubeflow.hpp"
#include "jobmeta/group/discovery/sources/platforms/leader_worker_set.hpp"
#include "jobmeta/group/discovery/sources/platforms/sagemaker.hpp"
#include "jobmeta/group/discovery/sources/platforms/skypilot.hpp"
#include "jobmeta/group/discovery/sources/platforms/valohai.hpp"
#include "jobmeta/group/discovery/sources/platforms/vertex.hpp"
#include "jobmeta/group/discovery/sources/schedulers/cobalt.hpp"
#include "jobmeta/group/discovery/sources/schedulers/flux.hpp"
#include "jobmeta/group/discovery/sources/schedulers/htcondor.hpp"
#include "jobmeta/group/discovery/sources/schedulers/lsf.hpp"
#include "jobmeta/group/discovery/sources/schedulers/oar.hpp"
#include "jobmeta/group/discovery/sources/schedulers/pbs.hpp"
#include "jobmeta/group/discovery/sources/schedulers/sge.hpp"
#include "jobmeta/group/discovery/sources/schedulers/slurm.hpp"

namespace jobmeta::inline v0_2::detail {

/// From the innermost to the outermost. Among sources of one precedence, the first that is present wins, so
/// `pmi` comes after the launchers that also speak PMI, and `pbs` after those that PBS may start. A TF_CONFIG
/// may describe the node on which Lightning has started children.
inline constexpr std::array built_in_table{
    &torchrun_source,  &jax_source,     &lightning_source, &tensorflow_source, &openmpi_source,
    &mpich_source,     &mvapich_source, &horovod_source,   &flux_source,       &slurm_source,
    &pals_source,      &aprun_source,   &lsf_source,       &pmi_source,        &pbs_source,
    &sge_source,       &oar_source,     &cobalt_source,    &kubeflow_source,   &leader_worker_set_source,
    &sagemaker_source, &vertex_source,  &skypilot_source,  &aws_batch_source,  &htcondor_source};

/// Puts `source` before the others of its precedence.
inline void insert_source(Source source, std::vector<Source>& sources) {
  const auto is_inner = [&](const Source& other) { return other.precedence < source.precedence; };
  const auto place = std::partition_point(sources.begin(), sources.end(), is_inner);
  sources.insert(place, std::move(source));
}

inline std::vector<Source> built_in_sources(GroupLoader loader) {
  std::vector<Source> sources;
  sources.reserve(built_in_table.size() + 1);
  for (const BuiltInSource* source : built_in_table) add_source(*source, sources);
  insert_source(valohai_source(loader), sources);
  return sources;
}

}  // namespace jobmeta::inline v0_2::detail
