#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/detail/port_for.hpp"
#include "jobmeta/group/discovery/detail/completion.hpp"
#include "jobmeta/group/exchange/detail/rounds.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"
#include "jobmeta/group/hosts/detail/layout.hpp"

// Makes the complete Group from what each rank knows of itself, whatever carries it.
namespace jobmeta::inline v0_2::detail {

/// The port on which this rank would listen as the master of its launch.
inline Fact<Port> port_as_master(const LaunchFacts& launch) {
  return {launch.master_port.value.value_or(port_for(cat({::getpid()}))), "rank 0's launch"};
}

/// `facts` with the ranks of a channel in place of its own, and this rank, on `host`, as the master.
inline GroupFacts renumbered(GroupFacts facts, Fact<int> rank, Fact<int> size,
                             const Fact<std::string>& host) {
  if (!is_host_name(host.value.value_or(""))) {
    throw InputError(
        cat({"expected a host name from ", host.from, ", found ", excerpt(host.value.value_or(""))}));
  }
  LaunchFacts& launch = facts.launch;
  launch.rank = std::move(rank);
  launch.size = std::move(size);
  launch.local_rank = launch.local_size = launch.node_index = {.from = host.from};
  launch.node_count = {};
  launch.doubt.clear();
  launch.host = {host.value};
  launch.hosts = {.from = host.from};
  launch.master_address = host;
  launch.master_port = port_as_master(launch);
  facts.roster = nullptr;
  return facts;
}

/// Collective. `own_facts()` returns renumbered() facts; if it throws on one rank, this throws on all.
template <class OwnFacts>
Group gather_group(Rounds& rounds, const Environment& environment, const OwnFacts& own_facts) {
  GroupFacts facts;
  try {
    facts = own_facts();
    apply_overrides(facts, EnvironmentReader(environment));
  } catch (const Error& error) {
    rounds.fail(error.what());
  }
  LaunchFacts& launch = facts.launch;
  std::string own = *launch.host.value;
  if (launch.rank.value == 0)
    append(own, {" ", *launch.master_port.value, " ", *launch.master_address.value});
  const std::vector<std::string> all = rounds.all_gather(own);

  HostTally tally;
  std::vector<RankPlace> places;
  for (std::string_view each : all) places.push_back(tally.add(take_until(each, ' ')));
  facts.place_ranks(tally.hosts(), Layout(std::move(places)));

  std::string_view master = all.front();
  take_until(master, ' ');
  launch.master_port.value = parse_port(take_until(master, ' '));
  launch.master_address.value = master;
  return GroupAccess::make(std::move(facts));
}

}  // namespace jobmeta::inline v0_2::detail
