#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/detail/port_for.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"
#include "jobmeta/group/valohai/detail/member_entry.hpp"
#include "jobmeta/group/valohai/detail/rank_order.hpp"
#include "jobmeta/group/valohai/detail/roster.hpp"

// Reads the schema of Valohai's distributed.json and distributed.yaml.
namespace jobmeta::inline v0_2 {
namespace detail {

/// Fills in the roster's members, and returns the address of each in file order. They are copies, which lie
/// side by side and so are compared much sooner than they would be all over a large file.
inline std::vector<std::string> read_members(Document::Node list, Roster& roster) {
  constexpr int most_reserved = 1 << 17;  // The stated count is only a claim so far.
  const auto expected = static_cast<std::size_t>(std::min(roster.required_count, most_reserved));
  std::vector<std::string> addresses;
  addresses.reserve(expected);
  roster.entries.reserve(expected);
  roster.ids.reserve(expected);
  for (const Document::Node entry : list.list()) {
    const MemberEntry member(entry);
    if (const std::size_t first = roster.ids.number(member.id()); first != addresses.size()) {
      entry.at("member_id")
          .fail(cat({"duplicate id ", excerpt(member.id()), ", also in members[", first, "]"}));
    }
    roster.entries.push_back(entry);
    addresses.emplace_back(member.address());
  }
  roster.order = rank_order(roster.ids.names());
  roster.positions.resize(roster.size());
  for (std::size_t position = 0; position < roster.size(); ++position)
    roster.positions[roster.order[position]] = position;
  return addresses;
}

/// Peers know a member by its entry in `members`, so `self` adds only the fraction of its announce time.
inline void read_self(Document::Node root, Roster& roster) {
  const std::optional<Document::Node> self = root.find("self");
  const Document::Node config = root.at("config");
  const Document::Node own_id =
      self && !config.find("member_id") ? self->at("member_id") : config.at("member_id");
  const std::optional<std::size_t> position = roster.position_of(own_id.text());
  if (!position) own_id.fail(excerpt(own_id.text()) + " is not among the members");
  roster.self = *position;
  if (!self) return;

  const Member stated = MemberEntry(*self).member();
  if (stated.member_id != own_id.text()) {
    self->at("member_id")
        .fail(cat(
            {excerpt(stated.member_id), " contradicts config.member_id, which is ", excerpt(own_id.text())}));
  }
  if (!stated.announce_time) return;
  const std::optional<Timestamp> listed = roster.member(roster.self).announce_time;
  Timestamp whole_seconds = *stated.announce_time;
  whole_seconds.nanosecond = 0;
  if (!listed || *listed == whole_seconds) roster.own_announce_time = stated.announce_time;
}

/// The best of the ports that the master exposes.
inline Port choose_exposed_port(const std::vector<PortMapping>& exposed) {
  const auto merits = [](PortMapping port) {
    const bool is_unprivileged = port.container_port >= 1024;
    const bool is_below_ephemeral = port.host_port < 32768;
    return std::tuple(is_unprivileged, is_below_ephemeral, port.host_port == port.container_port);
  };
  const auto is_worse = [&](PortMapping a, PortMapping b) { return merits(a) < merits(b); };
  return std::max_element(exposed.begin(), exposed.end(), is_worse)->container_port;
}

/// The ranks and the master of a complete roster.
inline void derive_ranks(GroupFacts& facts) {
  const Roster& roster = *facts.roster;
  LaunchFacts& launch = facts.launch;
  launch.rank = {static_cast<int>(roster.self), "config.member_id"};
  launch.size = {roster.required_count, "config.required_count"};
  launch.host.value = roster.member(roster.self).host;
  const Member master = roster.member(0);
  if (master.host) launch.master_address = {master.host, "local_ips"};
  facts.master_exposes = master.exposed_ports;
  if (master.exposed_ports.empty()) {
    launch.master_port = {port_for(*facts.name), "config.group_name"};
  } else {
    launch.master_port = {choose_exposed_port(master.exposed_ports), "exposed_ports"};
  }
}

/// Members with the same address share a host. The hosts stay unknown unless every member has one.
inline void derive_hosts(GroupFacts& facts, const std::vector<std::string>& addresses) {
  if (!std::all_of(addresses.begin(), addresses.end(), is_host_name)) return;
  HostTally tally;
  tally.reserve(addresses.size());
  std::vector<RankPlace> places;
  for (const std::size_t entry : facts.roster->order) places.push_back(tally.add(addresses[entry]));
  facts.place_ranks(tally.hosts(), Layout(std::move(places)));
  LaunchFacts& launch = facts.launch;
  launch.local_rank.from = launch.local_size.from = launch.node_index.from = launch.hosts.from = "local_ips";
}

inline GroupFacts read_group_file(const Document& document) {
  const Document::Node root = document.root();
  if (root.kind() != Document::Kind::map) root.fail_expected("a map with config and members");
  const Document::Node config = root.at("config");
  const Document::Node required = config.at("required_count");
  const auto roster = std::make_shared<Roster>();
  roster->document = document;
  roster->required_count = parse_integer<int>(required.text()).value_or(0);
  if (roster->required_count < 1) required.fail_expected("a positive whole number");

  GroupFacts facts{
      .source = "valohai", .name = std::string(config.at("group_name").text()), .roster = roster};
  const std::vector<std::string> addresses = read_members(root.at("members"), *roster);
  if (std::cmp_greater(roster->size(), roster->required_count)) {
    required.fail(cat({"is ", roster->required_count, ", but ", roster->size(), " members are listed"}));
  }
  read_self(root, *roster);
  if (roster->is_complete()) {
    derive_ranks(facts);
    derive_hosts(facts, addresses);
  }
  return facts;
}

}  // namespace detail

/// The group that a Document in Valohai's schema describes. Throws InputError.
[[nodiscard]] inline Group group_from_document(const Document& document) {
  return detail::within_memory(document.origin(),
                               [&] { return detail::GroupAccess::make(detail::read_group_file(document)); });
}

}  // namespace jobmeta::inline v0_2
