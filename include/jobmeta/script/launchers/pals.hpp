#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/detail/by_node.hpp"
#include "jobmeta/script/launchers/detail/mpi.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// The mpiexec of HPE's Cray systems, which takes no layout from the job.
[[nodiscard]] inline Launcher pals() {
  const auto write = [](const Step& step, const Placement& placement) {
    detail::require_filled_nodes("PALS", placement);
    LaunchParts parts{.options = detail::mpi::task_count(step, placement)};
    parts.options += placement.count_option("--ppn ", placement.tasks_per_node, {"-ppn", "--ppn"});
    if (step.cores_per_task > 1) {
      parts.options += placement.count_option("--depth ", step.cores_per_task, {"-d", "--depth"});
      if (!placement.has_option({"--cpu-bind", "-cpu-bind"})) parts.options += " --cpu-bind depth";
    }
    return parts;
  };
  return {.program = "mpiexec",
          .kind = "pals",
          .write = write,
          .is_needed_for_one_task = false,
          .fills_nodes = true};
}

}  // namespace jobmeta::inline v0_2::launchers
