#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

[[nodiscard]] inline Launcher srun() {
  const auto write = [](const Step& step, const Placement& placement) {
    LaunchParts parts;
    std::string& options = parts.options;
    options += placement.count_option("--ntasks=", step.mpi, {"-n", "--ntasks"});
    // Some releases of srun do not inherit the cores of a task from the job.
    options += step.cores_per_task ? placement.count_option("--cpus-per-task=", step.cores_per_task,
                                                            {"-c", "--cpus-per-task"})
                                   : " ${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK}";

    const bool is_beside = placement.share == Placement::Share::beside;
    if (placement.share == Placement::Share::whole) {
      options += placement.count_option("--nodes=", placement.nodes, {"-N", "--nodes"});
      placement.require_agreement("--ntasks-per-node=", placement.tasks_per_node, {"--ntasks-per-node"});
    } else if (is_beside && placement.nodes != 1 && !placement.host_file.empty() &&
               !placement.has_option({"-m", "--distribution"})) {
      // Left to Slurm, the step that starts first could leave no node with room for the tasks of another.
      options += " --exact --distribution=arbitrary --nodelist=" + placement.host_file;
      parts.reads_host_file = true;
    } else {
      detail::append(options,
                     {" --exact --nodes=1-", std::min(*step.mpi, placement.nodes.value_or(*step.mpi))});
    }

    // By default a step takes all of the job's memory and GPUs, and the next one waits for them.
    if (step.memory_per_core) {
      const auto mebibytes = detail::divide_up(step.memory_per_core->count, std::int64_t{limits::mebibyte});
      detail::append(options, {" --mem-per-cpu=", mebibytes, "M"});
    } else if (is_beside) {
      options += " --mem=0";
    }
    if (step.gpus_per_task == 0) {
      options += " --gres=none";
    } else if (!placement.shares_gpus) {
      // The srun of 22.05 gives its tasks no GPU if it inherits a count that has a type.
      options += placement.count_option("--gpus-per-task=", step.gpus_per_task, {"--gpus-per-task"});
    }
    return parts;
  };
  return {.program = "srun", .write = write, .inherits_counts = true};
}

}  // namespace jobmeta::inline v0_2::launchers
