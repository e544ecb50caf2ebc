#pragma once

#include <algorithm>
#include <string>

#include "jobmeta/script/launchers/launcher.hpp"

// What the launchers of the MPI libraries share.
namespace jobmeta::inline v0_2::detail::mpi {

inline std::string task_count(const Step& step, const Placement& placement) {
  return placement.count_option("-n ", step.mpi, {"-n", "--n", "-np", "--np"});
}

inline bool needs_hosts(const Placement& placement) {
  return !placement.host_file.empty() &&
         !placement.has_option({"-f", "-hostfile", "--hostfile", "-machinefile", "--machinefile", "-H",
                                "-host", "--host", "-hosts", "--hosts"});
}

/// Whether the caller tells Open MPI how to lay out the ranks, which then also decides their binding.
inline bool is_mapped_by_hand(const Placement& placement) {
  return placement.has_option(
      {"--map-by", "-map-by", "--rankfile", "-rankfile", "-rf", "--npernode", "-npernode", "-N"});
}

/// Open MPI binds a rank, with all its threads, to one core, and every mpirun starts from the first core.
inline bool needs_unbinding(const Step& step, const Placement& placement) {
  const bool is_bound_by_hand = placement.has_option({"--bind-to", "-bind-to"}) ||
                                std::ranges::any_of(placement.options, [](const std::string& word) {
                                  return contains(lowered(word), ":pe=");
                                });
  return (step.cores_per_task > 1 || placement.share == Placement::Share::beside) && !is_bound_by_hand;
}

/// Open MPI gives ranks that it starts through ssh only the variables that it is told to.
inline bool needs_forwarding(const Placement& placement) {
  return placement.nodes != 1 && !placement.variables.empty();
}

/// Steps side by side would otherwise all be pinned to the same cores by Intel MPI.
inline void unpin_intel(const Placement& placement, LaunchParts& parts) {
  if (placement.share == Placement::Share::beside) parts.assignments.emplace_back("I_MPI_PIN=off");
}

/// Intel's mpiexec would use ssh, where its mpirun asks the scheduler.
inline void name_bootstrap(const Placement& placement, LaunchParts& parts) {
  if (placement.hydra_bootstrap.empty() || placement.nodes == 1) return;
  parts.assignments.push_back(
      cat({"I_MPI_HYDRA_BOOTSTRAP=${I_MPI_HYDRA_BOOTSTRAP:-", placement.hydra_bootstrap, "}"}));
}

/// Intel's mpirun is a script that dies of a signal, and on Grid Engine adds a host file of its own. This has
/// the shell run the program behind it.
inline void bypass_intel_script(const Placement& placement, LaunchParts& parts) {
  if (!placement.is_warned && (!parts.reads_host_file || placement.is_node_file)) return;
  name_bootstrap(placement, parts);
  parts.setup = R"sh(mpi_folder=$(dirname "$(command -v mpirun)")
[ ! -e "$mpi_folder/hydra_bstrap_proxy" ] || hash -p "$mpi_folder/mpiexec" mpirun # Intel MPI
)sh";
}

}  // namespace jobmeta::inline v0_2::detail::mpi
