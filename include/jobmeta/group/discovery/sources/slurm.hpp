#pragma once

#include <climits>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/group/discovery/detail/processes.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

inline bool read_slurm_job(Finding& found) {
  const char* id_variable = found.first_set({"SLURM_JOB_ID", "SLURM_JOBID"});
  const char* list_variable = found.first_set({"SLURM_JOB_NODELIST", "SLURM_NODELIST"});
  if (!found.has(id_variable) && !found.has(list_variable) && !found.has("SLURM_NTASKS")) return false;
  found.read_job(id_variable);
  if (!found.port_key.empty()) found.port_key += ".job";  // Apart from its steps.
  found.read_host("SLURMD_NODENAME");
  const auto names = found.list<Hostlist>(list_variable);
  // srun replaces the job's task counts with the step's.
  const bool in_step = found.is_launched && found.has("SLURM_STEP_NUM_TASKS");
  const auto counts = in_step ? Counts() : found.list<Counts>("SLURM_TASKS_PER_NODE");
  found.allocate(counts.size() == names.size() && !names.empty() ? Hosts(names, counts) : Hosts(names),
                 list_variable);
  if (!in_step && !found.allocation->slots) found.allocation->slots = found.number("SLURM_NTASKS", 1);
  return true;
}

/// Whether the step's variables belong to the step that submitted this job.
/// A batch script is task 0 of node 0.
inline bool is_stale_step(const Finding& found, const Hostlist& names, const Counts& counts) {
  if (found.rank != 0 || found.node_index.value_or(0) != 0) return false;
  const std::optional<std::size_t> own = found.host && !names.empty() ? names.find(*found.host) : 0;
  return !own || (found.text("SLURM_GTIDS") == "0" && *own < counts.size() && counts[*own] > 1);
}

/// A step over several components lists its hosts and counts in sorted order, but numbers its nodes and ranks
/// component by component. Returns the hosts in that order; none if the components are not stated.
inline Hosts in_component_order(const Finding& found, const Hosts& sorted) {
  const Hostlist names = sorted.names();
  const std::vector<std::string> in_step(names.begin(), names.end());
  NameIndex position;
  for (const std::string& name : in_step) position.add(name);
  HostTally ordered;
  for (int i = 0;; ++i) {
    const auto component = found.list<Hostlist>(cat({"SLURM_JOB_NODELIST_HET_GROUP_", i}).c_str());
    if (component.empty()) break;
    for (const std::string& name : component) {
      const std::size_t index = position.find(name);
      if (index != npos) ordered.add(position.names()[index], sorted.slots(index).value_or(1));
    }
  }
  const Hosts hosts = ordered.hosts();
  return hosts.size() == sorted.size() && hosts.total_slots() == sorted.total_slots() ? hosts : Hosts();
}

/// How many ranks in a row a host takes;
/// nothing for the arbitrary layout and those that Slurm does not state.
inline std::optional<int> slurm_plane(const Finding& found, const Counts& counts) {
  const std::string_view distribution = found.text("SLURM_DISTRIBUTION");
  if (distribution.starts_with("arbitrary")) return std::nullopt;
  if (counts.size() == 1 || counts.size() == static_cast<std::size_t>(counts.total())) return INT_MAX;
  if (found.has("SLURM_HET_SIZE")) return std::nullopt;  // Each component has a layout of its own.
  if (distribution.starts_with("cyclic")) return 1;
  if (distribution.starts_with("plane")) return found.number("SLURM_DIST_PLANESIZE", 1);
  const bool is_default = distribution.empty() || distribution == "pack" || distribution == "nopack";
  return is_default || distribution.starts_with("block") ? std::optional<int>(INT_MAX) : std::nullopt;
}

/// Checks the step's variables against each other, and reads the sizes that follow from them.
inline void read_slurm_counts(Finding& found, const Hostlist& names, const Counts& counts) {
  constexpr const char* variable = "SLURM_STEP_TASKS_PER_NODE";
  if (!found.size) found.credit("size", variable);
  if (found.size.value_or(counts.total()) != counts.total()) {
    found.fail_expected(variable, cat({"the ", *found.size, " tasks of SLURM_STEP_NUM_TASKS"}));
  }
  if (!names.empty() && names.size() != counts.size()) {
    found.fail_expected(variable, cat({"the ", names.size(), " hosts of SLURM_STEP_NODELIST"}));
  }
  found.size = counts.total();
  if (!found.node_index) return;
  auto own = static_cast<std::size_t>(*found.node_index);
  if (own >= counts.size()) {
    found.fail_expected("SLURM_NODEID", cat({"one of the ", counts.size(), " nodes of ", variable}));
  }
  if (found.host && !names.empty() && names[own] != *found.host) own = names.find(*found.host).value_or(own);
  found.local_size = counts[own];
  found.credit("local_size", variable);
}

/// Takes `hosts` for those of the step, unless this task's own variables speak against their order.
inline void read_slurm_places(Finding& found, const Hosts& hosts) {
  const auto own_index = static_cast<std::size_t>(found.node_index.value_or(0));
  if (own_index >= hosts.size() || (found.host && found.node_index && hosts[own_index].name != *found.host)) {
    return;
  }
  const Hostlist names = hosts.names();
  const Counts counts = hosts.counts().value_or(Counts());
  found.hosts = hosts;
  found.credit("hosts", "SLURM_STEP_NODELIST");
  const bool contradicted =
      found.rank && found.node_index &&
      (found.rank == 0 ? found.node_index != 0 : found.node_index == 0 && found.local_rank == 0);
  if (names.size() == 1 || (!found.text("SLURM_DISTRIBUTION").starts_with("arbitrary") && !contradicted)) {
    found.master_address = names[0];
    found.credit("master_addr", "SLURM_STEP_NODELIST");
  }
  const std::optional<int> plane = counts.size() == 0 ? std::nullopt : slurm_plane(found, counts);
  if (!plane || !found.rank || *found.rank >= counts.total()) return;
  Layout layout(counts, *plane);
  const Place own = layout.place(*found.rank);
  if (found.node_index.value_or(own.node_index) == own.node_index &&
      found.local_rank.value_or(own.local_rank) == own.local_rank) {
    found.place_ranks(found.hosts, std::move(layout));
  }
}

/// A task of srun. A batch script also has SLURM_PROCID and SLURM_NTASKS, but is one process.
inline bool read_slurm_step(Finding& found) {
  if (!found.has(
          found.first_set({"SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", "SLURM_STEP_NODELIST"}))) {
    return false;
  }
  constexpr long long last_real_step = 0xfffffff0;  // Above it, or negative: interactive, batch and extern.
  const char* step_variable = found.first_set({"SLURM_STEP_ID", "SLURM_STEPID"});
  const long long step = parse_integer<long long>(found.text(step_variable)).value_or(0);
  if (step < 0 || step > last_real_step) return false;

  found.read_rank("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
  found.read_local_rank("SLURM_LOCALID", nullptr);
  found.read_node_index("SLURM_NODEID", "SLURM_STEP_NUM_NODES");
  found.read_host("SLURMD_NODENAME");
  const auto names = found.list<Hostlist>("SLURM_STEP_NODELIST");
  const auto counts = found.list<Counts>("SLURM_STEP_TASKS_PER_NODE");
  const std::string title = slurm_step_title(found);
  if (title == "batch" || is_stale_step(found, names, counts)) return false;

  if (counts.size() > 0) read_slurm_counts(found, names, counts);
  if (found.size == 1 && !found.rank) found.rank = 0;
  const char* id_variable = found.first_set({"SLURM_JOB_ID", "SLURM_JOBID"});
  if (found.has(id_variable)) found.read_port_key({id_variable, step_variable});
  const Hosts hosts = counts.size() == 0 || names.empty() ? Hosts(names) : Hosts(names, counts);
  const bool has_components = names.size() > 1 && (found.has("SLURM_HET_SIZE") || contains(title, '+'));
  read_slurm_places(found, has_components ? in_component_order(found, hosts) : hosts);
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
