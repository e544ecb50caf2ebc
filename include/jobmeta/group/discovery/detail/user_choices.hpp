#pragma once

#include <dirent.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/detail/gpus.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/endpoint.hpp"

// What a user's own variables add to the facts of any source.
namespace jobmeta::inline v0_2::detail {

/// Whether the settings with `marker` were exported for this very rank of this launch.
inline bool is_exported_here(const char* marker, const GroupFacts& found, const EnvironmentReader& in) {
  const LaunchFacts& launch = found.launch;
  return launch.rank && launch.size &&
         in.text(marker) == marker_value(*launch.rank.value, *launch.size.value, found.launch_id);
}

/// Takes back what an earlier command in this task exported, since that may have asked the launcher.
inline void take_own_exports(GroupFacts& found, const EnvironmentReader& in) {
  LaunchFacts& launch = found.launch;
  if (launch.master_address || launch.size.value == 1) return;
  if (is_exported_here(torch_marker, found, in)) {
    // The master is then taken as a user's is.
    if (!launch.local_rank) launch.local_rank = in.index("LOCAL_RANK");
    if (!launch.local_size) launch.local_size = in.count("LOCAL_WORLD_SIZE");
  } else if (is_exported_here(torchrun_marker, found, in)) {
    launch.master_address = in.address("PET_MASTER_ADDR");
    launch.master_port = in.port("PET_MASTER_PORT");
    if (!launch.node_count) launch.node_count = {launch.size.value, "PET_NNODES"};
  } else if (is_exported_here(jax_marker, found, in)) {
    const Fact<Endpoint> coordinator = in.endpoint("JAX_COORDINATOR_ADDRESS");
    if (!coordinator) return;
    launch.master_address = {coordinator.value->host, coordinator.from};
    launch.master_port = {coordinator.value->port, coordinator.from};
  }
}

/// Takes MASTER_ADDR and MASTER_PORT, as `mpirun -x` passes them, where the launcher names no master itself.
/// Beside a RANK that was not exported here, they belong to a launch that was stale or has been judged
/// already.
inline void take_users_master(GroupFacts& found, const EnvironmentReader& in) {
  LaunchFacts& launch = found.launch;
  if (in.has("RANK") && !is_exported_here(torch_marker, found, in)) return;
  if (!launch.master_port && (!launch.master_address || !launch.port_key))
    launch.master_port = in.port("MASTER_PORT");
  if (launch.master_address) return;
  const Fact<std::string> address = in.address("MASTER_ADDR");
  if (!address) return;
  const bool is_local = address.value == "localhost" || is_loopback(*address.value);
  const bool has_several_hosts =
      launch.node_count.value > 1 || (launch.local_size && launch.local_size.value < launch.size.value);
  if (is_local && has_several_hosts) {
    found.notes.push_back(cat({"MASTER_ADDR is ", *address.value, ", which the other hosts cannot reach"}));
  } else if (is_local || !is_on_one_host(launch)) {
    // On one host, any other address is at best a second name for it.
    launch.master_address = address;
  }
}

/// How many GPUs NVIDIA's driver lists; nothing if it is not loaded.
inline std::optional<int> count_driver_gpus(const Environment& environment) {
  const std::optional<std::string> proc = environment.proc_directory();
  DIR* folder = proc ? ::opendir((*proc + "/driver/nvidia/gpus").c_str()) : nullptr;
  if (folder == nullptr) return std::nullopt;
  int count = 0;
  while (const dirent* entry = ::readdir(folder)) {
    if (entry->d_name[0] != '.') ++count;
  }
  ::closedir(folder);
  return count;
}

/// These only serve JAX's settings, so a malformed count is passed over and fails no other use of the group.
inline Gpus read_gpus(const EnvironmentReader& in) {
  constexpr int most_gpus = 4096;
  std::optional<int> on_node = parse_integer<int>(in.text("SLURM_GPUS_ON_NODE"));
  if (on_node < 0 || on_node > most_gpus) on_node.reset();
  Gpus gpus;
  const std::string_view list =
      in.text(in.first_set({"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}));
  const Environment& environment = in.environment();
  const bool hides_all = environment.is_blank("CUDA_VISIBLE_DEVICES") ||
                         environment.is_blank("HIP_VISIBLE_DEVICES") ||
                         environment.is_blank("ROCR_VISIBLE_DEVICES");
  if (list.empty() && hides_all) {
    gpus.visible = 0;
  } else if (list.empty()) {
    gpus.visible = on_node ? on_node : count_driver_gpus(environment);
  } else {
    gpus.visible = is_one_of(list, {"-1", "NoDevFiles"}) ? 0 : static_cast<int>(split(list, ", ").size());
    gpus.are_own =
        on_node > gpus.visible || parse_integer<int>(in.text("SLURM_GPUS_PER_TASK")) == gpus.visible;
  }
  if (!in.has(jax_marker)) gpus.chosen = in.word("JAX_LOCAL_DEVICE_IDS").value;
  return gpus;
}

/// Applies JOBMETA_USE_MASTER_ADDR and JOBMETA_USE_MASTER_PORT, and the choice of GPUs. An incomplete group
/// stays without a master.
inline void apply_overrides(GroupFacts& found, const EnvironmentReader& in) {
  found.gpus = read_gpus(in);
  if (!found.launch_id.empty() && is_exported_here(jax_marker, found, in))
    found.gpus.chosen = in.word("JAX_LOCAL_DEVICE_IDS").value;
  if (!found.is_complete()) return;
  if (const Fact<std::string> address = in.address("JOBMETA_USE_MASTER_ADDR"))
    found.launch.master_address = address;
  if (const Fact<Port> port = in.port("JOBMETA_USE_MASTER_PORT")) found.launch.master_port = port;
}

}  // namespace jobmeta::inline v0_2::detail
