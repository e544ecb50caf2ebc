#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/detail/mpi.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// The mpirun of Open MPI 4 and 5.
[[nodiscard]] inline Launcher openmpi() {
  const auto write = [](const Step& step, const Placement& placement) {
    LaunchParts parts{.options = detail::mpi::task_count(step, placement)};
    if (detail::mpi::needs_hosts(placement)) {
      parts.options += " --hostfile " + placement.host_file;
      // Otherwise a host that stands once in the file gets a rank for each of its cores.
      if (!detail::mpi::is_mapped_by_hand(placement)) parts.options += " --map-by seq";
      parts.reads_host_file = true;
    }
    if (detail::mpi::needs_unbinding(step, placement)) parts.options += " --bind-to none";
    if (detail::mpi::needs_forwarding(placement)) {
      for (const std::string& name : placement.variables) parts.options += " -x " + name;
      parts.options += " -x PATH ${LD_LIBRARY_PATH:+-x LD_LIBRARY_PATH}";
    }
    return parts;
  };
  return {.program = "mpirun", .kind = "openmpi", .write = write, .is_needed_for_one_task = false};
}

}  // namespace jobmeta::inline v0_2::launchers
