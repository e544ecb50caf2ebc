#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/message.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/discovery/detail/staleness.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// A variable which shows that a process may have peers, even where no source can number them.
struct Sign {
  std::string_view variable;
  std::string_view unless{};  // It shows nothing if this variable has the value `alone`.
  std::string_view alone = "1";
  std::string_view judged_with{};  // Nor beside this one, with which a source has judged it already.
};

inline constexpr auto signs_of_peers = std::to_array<Sign>({
    // What is left of a source that lacks some of its variables.
    {"WORLD_SIZE", "WORLD_SIZE"},
    {"RANK", "WORLD_SIZE"},
    {"NODE_RANK", "WORLD_SIZE"},
    {"GROUP_RANK", "WORLD_SIZE"},
    {"LOCAL_RANK", "WORLD_SIZE"},
    {"JAX_NUM_PROCESSES", "JAX_NUM_PROCESSES"},
    {"JAX_PROCESS_ID", "JAX_NUM_PROCESSES"},
    {"JAX_COORDINATOR_ADDRESS", "JAX_NUM_PROCESSES"},
    {"PET_NNODES", "PET_NNODES"},
    {"PET_NODE_RANK", "PET_NNODES"},
    {tensorflow_marker, tensorflow_marker, "0/1"},
    {"SLURM_PROCID", "SLURM_PROCID", "0", "SLURM_STEP_ID"},
    {"PMI_SIZE", "PMI_SIZE", "1", "PMI_RANK"},
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "1", "OMPI_COMM_WORLD_RANK"},
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "1", "MV2_COMM_WORLD_RANK"},
    {"HOROVOD_SIZE", "HOROVOD_SIZE", "1", "HOROVOD_RANK"},
    {"JSM_NAMESPACE_SIZE", "JSM_NAMESPACE_SIZE", "1", "JSM_NAMESPACE_RANK"},
    {"FLUX_JOB_SIZE", "FLUX_JOB_SIZE", "1", "FLUX_TASK_RANK"},
    {"_CONDOR_NPROCS", "_CONDOR_NPROCS", "1", "_CONDOR_PROCNO"},
    {"SKYPILOT_NUM_NODES", "SKYPILOT_NUM_NODES", "1", "SKYPILOT_NODE_RANK"},
    {"AWS_BATCH_JOB_NUM_NODES", "AWS_BATCH_JOB_NUM_NODES", "1", "AWS_BATCH_JOB_NODE_INDEX"},
    {"SM_CURRENT_HOST"},
    {"SM_HOSTS"},
    // Platforms whose tasks are often independent, so that an index need not be a rank.
    {"JOB_COMPLETION_INDEX"},                          // Kubernetes' indexed Jobs, and JobSet.
    {"VC_TASK_INDEX"},                                 // Volcano.
    {"BATCH_TASK_INDEX", "BATCH_TASK_COUNT"},          // Google Cloud Batch.
    {"CLOUD_RUN_TASK_INDEX", "CLOUD_RUN_TASK_COUNT"},  // Cloud Run.
    {"AZ_BATCH_MASTER_NODE"},                          // Azure Batch.
    {"LSF_PM_TASKID"},                                 // LSF's blaunch.
    // Launchers whose numbering is not known well enough to rely on.
    {"DMLC_TASK_ID", "DMLC_NUM_WORKER"},  // XGBoost, whose tracker assigns the ranks later.
    {"DMLC_NUM_WORKER", "DMLC_NUM_WORKER"},
    {"TPU_WORKER_ID", "TPU_WORKER_HOSTNAMES", "localhost"},
    {"PADDLE_TRAINER_ID", "PADDLE_TRAINERS_NUM"},  // PaddlePaddle.
    {"MP_CHILD", "MP_PROCS"},                      // IBM's poe.
    {"MPIRUN_RANK", "MPIRUN_NPROCS"},              // The first MVAPICH.
    {"MPI_RANKID", "MPI_NRANKS"},                  // Platform MPI.
    {"PMI_FORK_RANK"},                             // Cray's PMI.
    {"DRAGON_MY_PUID"},                            // Dragon.
});

inline bool shows_peers(const Sign& sign, const EnvironmentReader& in) {
  // Programs that take a rank from the environment use -1 for none.
  if (!in.has(sign.variable) || in.text(sign.variable) == "-1") return false;
  return in.text(sign.unless) != sign.alone && !in.has(sign.judged_with);
}

/// Why a process that no source has numbered may still have peers; nothing if there is no such sign. What the
/// job inherited from its submitter is no sign.
inline std::optional<std::string> doubt_of_being_alone(const std::vector<Source>& sources,
                                                       const EnvironmentReader& in) {
  for (const Sign& sign : signs_of_peers) {
    if (!shows_peers(sign, in) || !heir_of({std::string(sign.variable)}, sources, in).empty()) continue;
    return cat({sign.variable, " is ", excerpt(in.text(sign.variable)),
                ", so this process may have peers, but nothing numbers them"});
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2::detail
