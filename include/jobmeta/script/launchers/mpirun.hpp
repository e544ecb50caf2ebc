#pragma once

#include <string>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/detail/mpi.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/launchers/openmpi.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::mpi {

inline void tell_hosts(const Step& step, const Placement& placement, LaunchParts& parts) {
  std::vector<std::string>& assignments = parts.assignments;
  parts.reads_host_file = true;
  if (!is_mapped_by_hand(placement)) {
    assignments.emplace_back("OMPI_MCA_rmaps=seq PRTE_MCA_rmaps_default_mapping_policy=seq");
  }
  if (!placement.is_node_file) {
    parts.options += " -machinefile " + placement.host_file;
    return;
  }
  // The others read the scheduler's file by themselves, but PALS takes only the hosts from it.
  assignments.push_back(cat({"OMPI_MCA_orte_default_hostfile=", placement.host_file,
                             " PRTE_MCA_prte_default_hostfile=", placement.host_file}));
  std::string for_pals = placement.tasks_per_node ? cat({"PALS_PPN=", *placement.tasks_per_node}) : "";
  if (step.cores_per_task > 1)
    append_item(for_pals, " ", cat({"PALS_DEPTH=", *step.cores_per_task, " PALS_CPU_BIND=depth"}));
  if (!for_pals.empty()) assignments.push_back(for_pals);
}

}  // namespace detail::mpi

namespace launchers {

/// An mpirun or mpiexec of any kind. It gets only options that all take, and the rest in variables that the
/// others ignore.
[[nodiscard]] inline Launcher mpirun() {
  const auto write = [](const Step& step, const Placement& placement) {
    // Only Open MPI has this option, and it refuses it beside a list of variables.
    if (placement.has_option({"-x"})) return openmpi().write(step, placement);

    LaunchParts parts{.options = detail::mpi::task_count(step, placement)};
    if (detail::mpi::needs_hosts(placement)) detail::mpi::tell_hosts(step, placement, parts);
    if (detail::mpi::needs_unbinding(step, placement)) {
      parts.assignments.emplace_back(
          "OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none");
    }
    if (detail::mpi::needs_forwarding(placement)) {
      parts.assignments.push_back(
          detail::cat({"OMPI_MCA_mca_base_env_list=\"", detail::join(placement.variables, ";"),
                       ";PATH${LD_LIBRARY_PATH:+;LD_LIBRARY_PATH};${OMPI_MCA_mca_base_env_list-}\""}));
    }
    detail::mpi::unpin_intel(placement, parts);
    detail::mpi::bypass_intel_script(placement, parts);
    return parts;
  };
  return {.program = "mpirun", .write = write, .is_needed_for_one_task = false};
}

}  // namespace launchers
}  // namespace jobmeta::inline v0_2
