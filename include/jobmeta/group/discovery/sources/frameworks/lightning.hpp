#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// A process with LOCAL_RANK but no RANK, as Lightning starts them. Ranks run node by node, so the rank
/// follows on the first node, and wherever all nodes are known to be equally full.
inline std::optional<LaunchFacts> read_lightning(const EnvironmentReader& in) {
  const bool is_alone = in.text("LOCAL_RANK") == "-1" || in.text("WORLD_SIZE") == "1";
  if (!in.has("LOCAL_RANK") || in.has("RANK") || is_alone) return std::nullopt;
  LaunchFacts launch{.size = in.count("WORLD_SIZE"),
                     .local_rank = in.index("LOCAL_RANK"),
                     .local_size = in.count("LOCAL_WORLD_SIZE"),
                     .node_index = in.index(in.first_set({"NODE_RANK", "GROUP_RANK"})),
                     .node_count = in.count("GROUP_WORLD_SIZE")};
  launch.may_be_for_tasks = launch.local_rank.value == 0;  // Only the others are Lightning's children.
  const int each = launch.local_size.value.value_or(0);
  const int nodes = launch.size && each > 0 && *launch.size.value % each == 0 ? *launch.size.value / each : 0;
  const bool is_even = launch.node_count.value == nodes && launch.node_index &&
                       launch.node_index.value < nodes && launch.local_rank.value < each;
  if (launch.size && (launch.node_index.value == 0 || is_even)) {
    launch.rank = {*launch.node_index.value * each + *launch.local_rank.value,
                   "LOCAL_RANK and " + launch.node_index.from};
  } else {
    launch.doubt = "LOCAL_RANK is set without RANK, so this process may have peers, but nothing numbers them";
  }
  return launch;
}

inline constexpr BuiltInSource lightning_source{.name = "lightning",
                                                .precedence = Precedence::settings,
                                                .read_launch = read_lightning,
                                                .fingerprint = {"LOCAL_RANK"}};

}  // namespace jobmeta::inline v0_2::detail
