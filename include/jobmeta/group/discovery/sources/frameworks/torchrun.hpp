#pragma once

#include <optional>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/detail/port_for.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// Kubeflow's first operator gives a pod its own number as RANK, but counts all pods' workers in WORLD_SIZE.
inline bool is_pod_of_workers(const EnvironmentReader& in) {
  return in.text("RANK") == in.text("PET_NODE_RANK") && !in.has("LOCAL_RANK") && in.has("PET_NNODES") &&
         in.text("WORLD_SIZE") != in.text("PET_NNODES");
}

/// torchrun's agent listens on MASTER_PORT itself, so that only torch can use it. The others get another
/// port.
inline void leave_port_to_agent(LaunchFacts& launch) {
  const Port held = *launch.master_port.value;
  launch.given.push_back({"MASTER_PORT", cat({held})});
  std::string key = cat({held, ".agent"});
  while (port_for(key) == held) key += ".1";
  launch.port_key = {key, "MASTER_PORT, which torchrun's agent holds"};
  launch.master_port = {};
}

/// torchrun, and whatever else sets torch.distributed's variables, such as Azure ML and Ray Train.
inline std::optional<LaunchFacts> read_torchrun(const EnvironmentReader& in) {
  if (!in.has("RANK") || !in.has("WORLD_SIZE")) return std::nullopt;
  const bool is_hearsay = !in.has("TORCHELASTIC_RUN_ID");
  const bool is_our_export = marks(in.text(torch_marker), in.text("RANK"), in.text("WORLD_SIZE"));
  if (is_hearsay && (is_our_export || is_pod_of_workers(in))) return std::nullopt;
  LaunchFacts launch{.rank = in.index("RANK"),
                     .size = in.count("WORLD_SIZE"),
                     .local_rank = in.index("LOCAL_RANK"),
                     .local_size = in.count("LOCAL_WORLD_SIZE"),
                     .node_index = in.index(in.first_set({"GROUP_RANK", "NODE_RANK"})),
                     .node_count = in.count("GROUP_WORLD_SIZE"),
                     .master_address = in.address("MASTER_ADDR"),
                     .master_port = in.port("MASTER_PORT"),
                     .restart_count = in.optional_index("TORCHELASTIC_RESTART_COUNT"),
                     .is_hearsay = is_hearsay,
                     .sets_torch_variables = true};
  if (launch.master_port && in.text("TORCHELASTIC_USE_AGENT_STORE") == "True") leave_port_to_agent(launch);
  return launch;
}

inline constexpr BuiltInSource torchrun_source{
    .name = "torchrun",
    .precedence = Precedence::framework,
    .read_launch = read_torchrun,
    .fingerprint = {"RANK", "WORLD_SIZE", "MASTER_PORT", "TORCHELASTIC_ERROR_FILE"}};

}  // namespace jobmeta::inline v0_2::detail
