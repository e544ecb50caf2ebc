#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"

namespace jobmeta::inline v0_2::detail {

/// A node of a SkyPilot task, in its `run` or its `setup`. The first address is the head's.
inline std::optional<LaunchFacts> read_skypilot_node(const EnvironmentReader& in) {
  const bool is_in_run = in.has("SKYPILOT_NODE_RANK");
  const Fact<int> index = in.index(is_in_run ? "SKYPILOT_NODE_RANK" : "SKYPILOT_SETUP_NODE_RANK");
  if (!index) return std::nullopt;
  const Fact<int> count = in.count("SKYPILOT_NUM_NODES");
  const std::string list = is_in_run ? "SKYPILOT_NODE_IPS" : "SKYPILOT_SETUP_NODE_IPS";
  std::vector<std::string> addresses;
  for (const std::string_view address : split(in.text(list))) {
    if (!is_host_name(address)) in.fail_expected(list, "an address on each line");
    addresses.emplace_back(address);
  }
  LaunchFacts launch = addresses.empty() ? one_on_each_node(index, count) : launch_on(addresses, list);
  launch.rank = index;
  if (count) launch.size = count;
  launch.port_key = in.has("SKYPILOT_TASK_ID") ? in.key({"SKYPILOT_TASK_ID"}) : launch.master_address;
  return launch;
}

inline std::optional<AllocationFacts> read_skypilot_task(const EnvironmentReader& in, ProcessRole /*role*/) {
  const std::optional<LaunchFacts> launch = read_skypilot_node(in);
  if (!launch) return std::nullopt;
  return AllocationFacts{
      .job_id = in.word("SKYPILOT_TASK_ID").value, .hosts = launch->hosts, .port_key = launch->port_key};
}

inline constexpr BuiltInSource skypilot_source{.name = "skypilot",
                                               .precedence = Precedence::platform,
                                               .read_launch = read_skypilot_node,
                                               .read_allocation = read_skypilot_task,
                                               .job_variables = {"SKYPILOT_TASK_ID", "SKYPILOT_NODE_RANK"}};

}  // namespace jobmeta::inline v0_2::detail
