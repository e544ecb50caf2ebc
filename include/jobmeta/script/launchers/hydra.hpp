#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/detail/mpi.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// The mpiexec of MPICH, Intel MPI and MVAPICH, which passes all variables on.
[[nodiscard]] inline Launcher hydra() {
  const auto write = [](const Step& step, const Placement& placement) {
    LaunchParts parts{.options = detail::mpi::task_count(step, placement)};
    if (detail::mpi::needs_hosts(placement)) {
      parts.options += " -machinefile " + placement.host_file;
      parts.reads_host_file = true;
    }
    detail::mpi::name_bootstrap(placement, parts);
    detail::mpi::unpin_intel(placement, parts);
    return parts;
  };
  return {.program = "mpiexec", .kind = "hydra", .write = write, .is_needed_for_one_task = false};
}

}  // namespace jobmeta::inline v0_2::launchers
