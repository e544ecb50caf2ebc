#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// IBM's Job Step Manager. Each task gets a resource set of its own.
[[nodiscard]] inline Launcher jsrun() {
  const auto write = [](const Step& step, const Placement& placement) {
    LaunchParts parts{.options = placement.count_option("-n ", step.mpi, {"-n", "--nrs", "-p", "--np"})};
    std::string& options = parts.options;
    const bool is_even = placement.nodes && placement.tasks_per_node &&
                         *placement.nodes * *placement.tasks_per_node == step.mpi;
    if (is_even) options += placement.count_option("-r ", placement.tasks_per_node, {"-r", "--rs_per_host"});
    if (step.mpi) options += placement.count_option("-a ", 1, {"-a", "--tasks_per_rs"});
    if (step.cores_per_task > 1)
      options += placement.count_option("-c ", step.cores_per_task, {"-c", "--cpu_per_rs"});
    if (placement.has_gpus && !step.gpus_per_task) {
      throw ValueError("jsrun needs the same whole number of GPUs for each task; set gpus_per_task");
    }
    options += placement.count_option("-g ", step.gpus_per_task, {"-g", "--gpu_per_rs"});
    // By default a task is bound to one core of its set.
    if (step.cores_per_task > 1 && !placement.has_option({"-b", "--bind"})) options += " -b rs";
    return parts;
  };
  return {.program = "jsrun", .write = write};
}

}  // namespace jobmeta::inline v0_2::launchers
