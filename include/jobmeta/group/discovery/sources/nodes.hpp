#pragma once

#include <string>
#include <vector>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

// What the sources that number nodes, or list every rank's host, have in common.
namespace jobmeta::inline v0_2::detail {

/// A platform that starts one process on each node is a launch, as srun is around torchrun.
inline LaunchFacts one_on_each_node(const Fact<int>& index, const Fact<int>& count) {
  return {.rank = index,
          .size = count,
          .local_rank = {0},
          .local_size = {1},
          .node_index = index,
          .node_count = count};
}

/// A launch with a rank on each of `names`, in their order. There must be at least one, and all must be host
/// names.
inline LaunchFacts launch_on(const std::vector<std::string>& names, const std::string& from) {
  HostTally tally;
  bool is_in_blocks = true;
  int latest = 0;
  for (const std::string& name : names) {
    const int node = tally.add(name).node_index;
    is_in_blocks = is_in_blocks && node >= latest;
    latest = node;
  }
  LaunchFacts launch{.size = {static_cast<int>(names.size()), from},
                     .hosts = {tally.hosts(), from},
                     .master_address = {names.front(), from}};
  if (is_in_blocks) launch.ranks_per_turn = LaunchFacts::in_blocks;
  return launch;
}

}  // namespace jobmeta::inline v0_2::detail
