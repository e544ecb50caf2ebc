#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/detail/gpus.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/facts.hpp"
#include "jobmeta/group/hosts/detail/layout.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/valohai/detail/roster.hpp"

namespace jobmeta::inline v0_2::detail {

/// All that a Group knows. Its members are those that a file lists, if there is a roster, and else follow
/// from the launch.
struct GroupFacts {
  std::string source{};
  std::optional<std::string> name{};
  LaunchFacts launch{};
  std::optional<Layout> layout{};
  std::optional<Allocation> allocation{};
  std::vector<PortMapping> master_exposes{};  // Empty if all the master's ports are open.
  std::shared_ptr<const Roster> roster{};
  std::vector<std::string> notes{};
  std::vector<std::string> passed_over{};  // Notes on malformed variables that the group can do without.
  std::string launch_id{};                 // Set only where the launcher names no master.
  bool is_from_launcher = true;  // A platform, or mere settings, may number programs that are each a world.
  JobDetails job{};
  Gpus gpus{};

  bool is_complete() const { return !roster || roster->is_complete(); }
  Hosts hosts() const { return launch.hosts.value.value_or(Hosts()); }

  /// Sets every rank's place, and from that this rank's. The rank must be known.
  void place_ranks(Hosts all_hosts, Layout places) {
    const RankPlace own = places.place(*launch.rank.value);
    const Host own_host = all_hosts[static_cast<std::size_t>(own.node_index)];
    launch.local_rank.value = own.local_rank;
    launch.local_size.value = own_host.slots;
    launch.node_index.value = own.node_index;
    launch.node_count.value = static_cast<int>(all_hosts.size());
    launch.host.value = own_host.name;
    launch.hosts.value = std::move(all_hosts);
    layout = std::move(places);
  }

  /// The member at `position` in rank order, which must exist.
  Member member(std::size_t position) const {
    Member found = roster ? roster->member(position) : Member{.member_id = cat({position})};
    if (!is_complete()) return found;
    found.rank = static_cast<int>(position);
    if (layout) {
      const RankPlace place = layout->place(*found.rank);
      found.node_index = place.node_index;
      found.local_rank = place.local_rank;
    }
    if (!roster) describe_launched(found);
    return found;
  }

 private:
  void describe_launched(Member& ranked) const {
    if (ranked.rank == launch.rank.value) {
      ranked.host = launch.host.value;
      ranked.node_index = launch.node_index.value;
      ranked.local_rank = launch.local_rank.value;
    } else if (ranked.node_index) {
      ranked.host = (*launch.hosts.value)[static_cast<std::size_t>(*ranked.node_index)].name;
    }
    if (!ranked.host && ranked.rank == 0) ranked.host = launch.master_address.value;
    ranked.identity = ranked.host;
    if (ranked.host && is_ip_address(*ranked.host)) ranked.local_ips.push_back(*ranked.host);
    if (allocation) ranked.job_id = allocation->job_id;
  }
};

inline bool is_on_one_host(const LaunchFacts& launch) {
  const std::optional<int> size = launch.size.value;
  return size && (size == 1 || launch.local_size.value == size || launch.node_count.value == 1);
}

/// Calls `visit(name, fact.from)` for each fact of `launch`, under the name that Group::origins() gives it.
template <class Facts, class Visit>
void for_each_origin(Facts& launch, const Visit& visit) {
  visit("rank", launch.rank.from);
  visit("size", launch.size.from);
  visit("local_rank", launch.local_rank.from);
  visit("local_size", launch.local_size.from);
  visit("node_index", launch.node_index.from);
  visit("node_count", launch.node_count.from);
  visit("host", launch.host.from);
  visit("hosts", launch.hosts.from);
  visit("master_addr", launch.master_address.from);
  visit("master_port", launch.master_port.from);
  visit("cores", launch.cores.from);
}

}  // namespace jobmeta::inline v0_2::detail
