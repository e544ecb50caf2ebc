#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/detail/processes.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

namespace jobmeta::inline v0_2::detail {

/// What Slurm's daemon calls the step that this process belongs to: `batch`, `3`, or `3+1` for a component.
/// Empty if that cannot be read.
inline std::string slurm_step_title(const EnvironmentReader& in) {
  const std::string daemon = parent_of(in.environment(), in.text("SLURM_TASK_PID"));
  const std::string title = read_process_file(in.environment(), daemon, "cmdline");
  std::string_view rest = title;
  if (!skip(rest, cat({"slurmstepd: [", in.text("SLURM_JOB_ID"), "."}))) return {};
  return std::string(take_until(rest, ']'));
}

/// Whether this step has several components. Inside an ordinary job only the daemon shows that: in its title,
/// and, since the releases that give jobs a SLUID leave it out there, in the name of its socket.
inline bool has_components(const EnvironmentReader& in, std::string_view title) {
  if (in.has("SLURM_HET_SIZE") || contains(title, '+')) return true;
  if (!in.has("SLURM_JOB_SLUID")) return false;
  const std::string socket = cat(
      {"/", in.text("SLURMD_NODENAME"), "_", in.text("SLURM_JOB_ID"), ".", in.text("SLURM_STEP_ID"), "."});
  return contains(read_process_file(in.environment(), "self", "net/unix"), socket);
}

/// Whether the step's variables belong to the step that submitted this job. A batch script is task 0 of node
/// 0, so they do if the step does not have this host, or has more tasks here than the one that is running.
inline bool is_stale_step(const EnvironmentReader& in, const LaunchFacts& launch, const Hostlist& names,
                          const Counts& counts) {
  if (launch.rank.value != 0 || launch.node_index.value.value_or(0) != 0) return false;
  const std::optional<std::size_t> own = launch.host && !names.empty() ? names.find(*launch.host.value) : 0;
  return !own || (in.text("SLURM_GTIDS") == "0" && *own < counts.size() && counts[*own] > 1);
}

/// A step over several components lists its hosts and counts in sorted order, but numbers its nodes and ranks
/// component by component. Returns the hosts in that order; none if the components are not stated.
inline Hosts in_component_order(const EnvironmentReader& in, const Hosts& sorted) {
  const Hostlist names = sorted.names();
  const std::vector<std::string> in_step(names.begin(), names.end());
  NameIndex position;
  for (const std::string& name : in_step) position.add(name);
  HostTally ordered;
  for (int i = 0;; ++i) {
    const Hostlist component = in.hostlist(cat({"SLURM_JOB_NODELIST_HET_GROUP_", i}));
    if (component.empty()) break;
    for (const std::string& name : component) {
      const std::size_t index = position.find(name);
      if (index != npos) ordered.add(position.names()[index], sorted.slots(index).value_or(1));
    }
  }
  const Hosts hosts = ordered.hosts();
  return hosts.size() == sorted.size() && hosts.total_slots() == sorted.total_slots() ? hosts : Hosts();
}

/// Nothing for the arbitrary layout, and for those that Slurm does not state.
inline std::optional<int> slurm_ranks_per_turn(const EnvironmentReader& in, const Hosts& hosts) {
  const std::string_view distribution = in.text("SLURM_DISTRIBUTION");
  if (!hosts.total_slots() || distribution.starts_with("arbitrary")) return std::nullopt;
  const bool has_one_rank_each = hosts.total_slots() == static_cast<int>(hosts.size());
  if (hosts.size() == 1 || has_one_rank_each) return LaunchFacts::in_blocks;
  if (in.has("SLURM_HET_SIZE")) return std::nullopt;  // Each component has a layout of its own.
  if (distribution.starts_with("cyclic")) return 1;
  if (distribution.starts_with("plane")) return in.count("SLURM_DIST_PLANESIZE").value;
  if (distribution.starts_with("block") || is_one_of(distribution, {"", "pack", "nopack"}))
    return LaunchFacts::in_blocks;
  return std::nullopt;
}

/// Checks the step's variables against each other, and adds the sizes that follow from them.
inline void add_slurm_sizes(const EnvironmentReader& in, const Hostlist& names, const Counts& counts,
                            LaunchFacts& launch) {
  constexpr const char* variable = "SLURM_STEP_TASKS_PER_NODE";
  if (!launch.size) launch.size = {counts.total(), variable};
  if (launch.size.value != counts.total()) {
    in.fail_expected(variable, cat({"the ", *launch.size.value, " tasks of SLURM_STEP_NUM_TASKS"}));
  }
  if (!names.empty() && names.size() != counts.size()) {
    in.fail_expected(variable, cat({"the ", names.size(), " hosts of SLURM_STEP_NODELIST"}));
  }
  if (!launch.node_index) return;
  auto own = static_cast<std::size_t>(*launch.node_index.value);
  if (own >= counts.size())
    in.fail_expected("SLURM_NODEID", cat({"one of the ", counts.size(), " nodes of ", variable}));
  // The counts are in the order of the list, which need not be that of the node indices.
  if (launch.host && !names.empty() && names[own] != launch.host.value)
    own = names.find(*launch.host.value).value_or(own);
  launch.local_size = {counts[own], variable};
}

/// Whether this task's own numbers show that rank 0 is not the first task of node 0.
inline bool has_master_elsewhere(const LaunchFacts& launch) {
  if (!launch.rank || !launch.node_index) return false;
  if (launch.rank.value == 0) return launch.node_index.value != 0;
  return launch.node_index.value == 0 && launch.local_rank.value == 0;
}

/// Takes `hosts` for those of the step, unless this task's own variables speak against their order.
inline void add_slurm_hosts(const EnvironmentReader& in, const Hosts& hosts, LaunchFacts& launch) {
  const auto own = static_cast<std::size_t>(launch.node_index.value.value_or(0));
  if (own >= hosts.size() || (launch.host && launch.node_index && hosts[own].name != launch.host.value))
    return;
  launch.hosts = {hosts, "SLURM_STEP_NODELIST"};
  launch.ranks_per_turn = slurm_ranks_per_turn(in, hosts);
  const bool is_arbitrary = in.text("SLURM_DISTRIBUTION").starts_with("arbitrary");
  if (hosts.size() == 1 || (!is_arbitrary && !has_master_elsewhere(launch))) {
    launch.master_address = {hosts[0].name, "SLURM_STEP_NODELIST"};
  }
}

/// The cores of each of the `tasks` on this node. Slurm states them only if they were asked for, and hands
/// that on to jobs and steps that asked for none, so they must fit what the node gave.
inline Fact<int> slurm_cores(const EnvironmentReader& in, std::optional<int> tasks) {
  Fact<int> each = in.optional_count("SLURM_CPUS_PER_TASK");
  if (!each && in.has("SLURM_CPUS_PER_TASK")) return {};
  Fact<int> all = in.optional_count("SLURM_CPUS_ON_NODE");
  if (each && (!all || *each.value <= *all.value / tasks.value_or(1))) return each;
  if (tasks == 1) return all;
  return all && all.value == tasks ? Fact<int>{1, all.from} : Fact<int>();
}

/// The interactive, batch and extern steps have ids that are negative or near the top of 32 bits.
inline bool is_step_of_tasks(std::string_view id) {
  constexpr long long last_real_step = 0xfffffff0;
  const long long step = parse_integer<long long>(id).value_or(0);
  return step >= 0 && step <= last_real_step;
}

/// A task of srun. A batch script also has SLURM_PROCID and SLURM_NTASKS, but is one process.
inline std::optional<LaunchFacts> read_slurm_step(const EnvironmentReader& in) {
  if (in.first_set({"SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", "SLURM_STEP_NODELIST"}).empty())
    return std::nullopt;
  const std::string step_variable = in.first_set({"SLURM_STEP_ID", "SLURM_STEPID"});
  if (!is_step_of_tasks(in.text(step_variable))) return std::nullopt;

  LaunchFacts launch{.rank = in.index("SLURM_PROCID"),
                     .size = in.count("SLURM_STEP_NUM_TASKS"),
                     .local_rank = in.index("SLURM_LOCALID"),
                     .node_index = in.index("SLURM_NODEID"),
                     .node_count = in.count("SLURM_STEP_NUM_NODES"),
                     .host = in.host("SLURMD_NODENAME")};
  const Hostlist names = in.hostlist("SLURM_STEP_NODELIST");
  const Counts counts = in.counts("SLURM_STEP_TASKS_PER_NODE");
  const std::string title = slurm_step_title(in);
  if (title == "batch" || is_stale_step(in, launch, names, counts)) return std::nullopt;

  if (!counts.empty()) add_slurm_sizes(in, names, counts, launch);
  if (launch.size.value == 1 && !launch.rank) launch.rank.value = 0;
  launch.cores = slurm_cores(in, launch.local_size.value);
  const std::string id_variable = in.first_set({"SLURM_JOB_ID", "SLURM_JOBID"});
  if (!id_variable.empty()) launch.port_key = in.key({id_variable, step_variable});
  const Hosts hosts = counts.empty() || names.empty() ? Hosts(names) : Hosts(names, counts);
  const bool is_reordered = names.size() > 1 && has_components(in, title);
  add_slurm_hosts(in, is_reordered ? in_component_order(in, hosts) : hosts, launch);
  return launch;
}

}  // namespace jobmeta::inline v0_2::detail
