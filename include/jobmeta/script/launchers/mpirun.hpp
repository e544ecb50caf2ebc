#pragma once

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// Any MPI's mpirun or mpiexec. A launcher that is not known by name is written like it.
[[nodiscard]] inline Launcher mpirun() {
  const auto write = [](const Step& step) {
    LaunchParts parts;
    if (step.tasks) parts.options = detail::cat({" -n ", *step.tasks});
    if (step.cores_per_task > 1) {
      // Open MPI would bind each rank, with all its threads, to one core.
      parts.setup =
          "export OMPI_MCA_hwloc_base_binding_policy=\"${OMPI_MCA_hwloc_base_binding_policy:-none}\"\n";
    }
    if (!step.host_lister.empty()) {
      parts.setup += "task_hosts=$(mktemp) || exit 1\n";
      parts.setup += "trap 'rm -f \"$task_hosts\"' EXIT\n";
      parts.setup += step.host_lister + " >\"$task_hosts\"\n";
      parts.options += " -machinefile \"$task_hosts\"";
    }
    return parts;
  };
  return {.program = "mpirun", .write = write, .is_needed_for_one_task = false};
}

}  // namespace jobmeta::inline v0_2::launchers
