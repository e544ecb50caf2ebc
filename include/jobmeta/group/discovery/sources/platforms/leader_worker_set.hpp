#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"

namespace jobmeta::inline v0_2::detail {

/// A pod of a Kubernetes LeaderWorkerSet. The leader has the index 0, and counts in the size.
inline std::optional<LaunchFacts> read_leader_worker_set(const EnvironmentReader& in) {
  if (!in.has("LWS_WORKER_INDEX") && !in.has("LWS_GROUP_SIZE")) return std::nullopt;
  LaunchFacts launch = one_on_each_node(in.index("LWS_WORKER_INDEX"), in.count("LWS_GROUP_SIZE"));
  launch.master_address = in.address("LWS_LEADER_ADDRESS");
  launch.port_key = launch.master_address;
  return launch;
}

inline constexpr BuiltInSource leader_worker_set_source{
    .name = "lws",
    .precedence = Precedence::platform,
    .read_launch = read_leader_worker_set,
    .fingerprint = {"LWS_WORKER_INDEX", "LWS_LEADER_ADDRESS"}};

}  // namespace jobmeta::inline v0_2::detail
