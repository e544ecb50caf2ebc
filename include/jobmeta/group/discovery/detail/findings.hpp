#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hosts/detail/layout.hpp"

// Asks one source, and checks its answer against itself.
namespace jobmeta::inline v0_2::detail {

/// Where `fact` came from, or at least which source gave it.
template <class T>
std::string origin_of(const Fact<T>& fact, const std::string& source) {
  return fact.from.empty() ? source : fact.from;
}

/// An allocation, and who told of it.
struct FoundAllocation {
  std::string source;
  AllocationFacts facts;
  std::optional<Group> group{};  // If a file describes the job.

  Hosts hosts() const { return facts.hosts.value.value_or(Hosts()); }

  Allocation allocation() const {
    const std::optional<int> slots = hosts().total_slots();
    return {source, facts.job_id, hosts(), slots ? slots : facts.slots};
  }

  std::optional<std::string> group_name() const {
    if (!facts.job_id || group) return facts.job_id;
    return cat({source, "-", *facts.job_id});
  }
};

/// Throws InputError if a number is out of its range, or a part does not fit its whole.
inline void check_ranges(const GroupFacts& found) {
  const auto said = [&](const Fact<int>& fact, std::string_view verb) {
    return cat({origin_of(fact, found.source), verb, *fact.value});
  };
  const auto require_at_least = [&](const Fact<int>& fact, int least) {
    if (fact && fact.value < least)
      throw InputError(cat({said(fact, " is "), ", which is less than ", least}));
  };
  const auto fail_misfit = [&](const Fact<int>& part, const Fact<int>& whole) {
    throw InputError(cat({said(part, " is "), ", which does not fit ", said(whole, ", which is ")}));
  };
  const auto check_pair = [&](const Fact<int>& index, const Fact<int>& count) {
    require_at_least(index, 0);
    require_at_least(count, 1);
    if (index && count && index.value >= count.value) fail_misfit(index, count);
  };
  const auto check_same = [&](const Fact<int>& one, const Fact<int>& other) {
    if (one && other && one.value != other.value) fail_misfit(one, other);
  };
  const LaunchFacts& launch = found.launch;
  check_pair(launch.rank, launch.size);
  check_pair(launch.local_rank, launch.local_size);
  check_pair(launch.node_index, launch.node_count);
  check_pair(launch.local_rank, launch.size);
  if (!found.hosts().empty() && !found.roster) {
    const std::string origin = origin_of(launch.hosts, found.source);
    const Fact<int> hosts{static_cast<int>(found.hosts().size()), "the number of hosts in " + origin};
    const Fact<int> slots{found.hosts().total_slots(), "the number of slots in " + origin};
    check_pair(launch.node_index, hosts);
    check_same(launch.node_count, hosts);
    check_same(launch.size, slots);
  }
  if (launch.size && launch.local_size.value > launch.size.value) fail_misfit(launch.local_size, launch.size);
  if (launch.master_port.value == 0)
    throw InputError(
        cat({origin_of(launch.master_port, found.source), ": expected ", port_description, ", found 0"}));
}

/// Places every rank by the launcher's rule, unless this process's own facts speak against the result.
inline void apply_layout(GroupFacts& found) {
  const LaunchFacts& launch = found.launch;
  const std::optional<Counts> counts = found.hosts().counts();
  if (!counts || launch.ranks_per_turn.value_or(0) < 1) return;
  const int rank = launch.rank.value.value_or(-1);
  if (rank < 0 || rank >= counts->total() || launch.size.value != counts->total()) return;
  Layout layout(*counts, *launch.ranks_per_turn);
  const RankPlace own = layout.place(rank);
  const RankPlace stated{launch.node_index.value.value_or(own.node_index),
                         launch.local_rank.value.value_or(own.local_rank)};
  if (stated == own) found.place_ranks(found.hosts(), std::move(layout));
}

/// The group in a source's file, with that file in its origins and the whole group as its allocation.
inline std::optional<GroupFacts> read_described_group(const Source& source, const EnvironmentReader& in) {
  const Fact<Group> group = source.read_group(in);
  if (!group) return std::nullopt;
  GroupFacts found = GroupAccess::facts(*group.value);
  found.source = source.name;
  found.allocation = {source.name, group.value->name(), found.hosts(), found.hosts().total_slots()};
  for_each_origin(found.launch, [&](std::string_view /*fact*/, std::string& from) {
    if (!from.empty() && !group.from.empty()) append(from, {" in ", group.from});
  });
  return found;
}

inline std::optional<GroupFacts> ask_for_launch(const Source& source, const EnvironmentReader& in) {
  if (source.read_group) return read_described_group(source, in);
  std::optional<LaunchFacts> launch = source.read_launch ? source.read_launch(in) : std::nullopt;
  if (!launch) return std::nullopt;
  GroupFacts found{.source = source.name, .launch = *std::move(launch)};
  found.is_from_launcher =
      source.precedence != Precedence::platform && source.precedence != Precedence::settings;
  apply_layout(found);
  return found;
}

inline std::optional<FoundAllocation> ask_for_allocation(const Source& source, const EnvironmentReader& in,
                                                         ProcessRole role) {
  if (source.read_group) {
    const std::optional<GroupFacts> described = read_described_group(source, in);
    if (!described) return std::nullopt;
    AllocationFacts facts{.job_id = described->allocation->job_id, .hosts = described->launch.hosts};
    if (facts.job_id != "") facts.port_key = {facts.job_id, described->launch.master_port.from};
    return FoundAllocation{source.name, std::move(facts), GroupAccess::make(*described)};
  }
  std::optional<AllocationFacts> facts =
      source.read_allocation ? source.read_allocation(in, role) : std::nullopt;
  if (!facts) return std::nullopt;
  return FoundAllocation{source.name, *std::move(facts)};
}

}  // namespace jobmeta::inline v0_2::detail
