#pragma once

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

[[nodiscard]] inline Launcher srun() {
  const auto write = [](const Step& step) {
    LaunchParts parts;
    if (step.tasks) detail::append(parts.options, {" --ntasks=", *step.tasks});
    // Some releases of srun do not inherit the cores of a task from the job.
    parts.options += step.cores_per_task ? detail::cat({" --cpus-per-task=", *step.cores_per_task})
                                         : " ${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK}";
    if (step.nodes) detail::append(parts.options, {" --nodes=", *step.nodes});
    return parts;
  };
  return {.program = "srun", .write = write};
}

}  // namespace jobmeta::inline v0_2::launchers
