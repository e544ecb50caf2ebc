#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/detail/by_node.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// Cray's ALPS. The script itself runs on a service node.
[[nodiscard]] inline Launcher aprun() {
  const auto write = [](const Step& step, const Placement& placement) {
    detail::require_filled_nodes("aprun", placement);
    if (!step.mpi) return LaunchParts{.options = "-B"};
    LaunchParts parts{.options = placement.count_option("-n ", step.mpi, {"-n", "--pes"})};
    parts.options += placement.count_option("-N ", placement.tasks_per_node, {"-N", "--pes-per-node"});
    if (step.cores_per_task > 1) {
      parts.options += placement.count_option("-d ", step.cores_per_task, {"-d", "--cpus-per-pe"});
      if (!placement.has_option({"-cc", "--cc", "--cpu-binding"})) parts.options += " -cc depth";
    }
    return parts;
  };
  return {.program = "aprun", .write = write, .fills_nodes = true};
}

}  // namespace jobmeta::inline v0_2::launchers
