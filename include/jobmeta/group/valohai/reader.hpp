#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/valohai/detail/rank_order.hpp"

// The schema of Valohai's distributed.json and distributed.yaml.
namespace jobmeta::inline v0_2 {
namespace detail {

/// Returns each member's address, in file order.
inline std::vector<std::string_view> read_members(Document::Node list, Roster& roster) {
  constexpr std::size_t most_reserved = 1 << 17;  // The stated count is only a claim so far.
  const std::size_t expected = std::min(static_cast<std::size_t>(roster.required_count), most_reserved);
  std::vector<std::string_view> addresses;
  addresses.reserve(expected);
  roster.entries.reserve(expected);
  roster.ids.reserve(expected);
  for (const Document::Node entry : list.list()) {
    const MemberReader member(entry);
    if (const std::size_t first = roster.ids.number(member.id); first != addresses.size()) {
      entry.at("member_id")
          .fail(cat({"duplicate id ", excerpt(member.id), ", also in members[", first, "]"}));
    }
    roster.entries.push_back(entry);
    addresses.push_back(member.address);
  }
  const std::size_t count = addresses.size();
  roster.order = rank_order(roster.ids.names());
  roster.positions.resize(count);
  for (std::size_t i = 0; i < count; ++i) roster.positions[roster.order[i]] = i;
  return addresses;
}

/// Peers know a member by its entry in `members`, so `self` adds only the fraction of its announce time.
inline void read_self(Document::Node root, Roster& roster) {
  const std::optional<Document::Node> self = root.find("self");
  const Document::Node config = root.at("config");
  const Document::Node own_id =
      self && !config.find("member_id") ? self->at("member_id") : config.at("member_id");
  roster.self = roster.position_of(own_id.text());
  if (roster.self == npos) own_id.fail(cat({excerpt(own_id.text()), " is not among the members"}));
  if (!self) return;

  Member stated;
  if (MemberReader(*self, &stated).id != own_id.text()) {
    self->at("member_id")
        .fail(cat(
            {excerpt(stated.member_id), " contradicts config.member_id, which is ", excerpt(own_id.text())}));
  }
  const std::optional<Timestamp> listed = roster.member(roster.self).announce_time;
  if (!stated.announce_time) return;
  Timestamp whole_seconds = *stated.announce_time;
  whole_seconds.nanosecond = 0;
  if (!listed || *listed == whole_seconds) roster.own_announce_time = stated.announce_time;
}

/// One of the ports that `master` exposes: if it can, unprivileged, the same on both sides and not ephemeral.
inline Port choose_exposed_port(const Member& master) {
  const auto merit = [](PortMapping port) {
    return (port.container_port >= 1024 ? 4 : 0) + (port.host_port < 32768 ? 2 : 0) +
           (port.host_port == port.container_port ? 1 : 0);
  };
  PortMapping best = master.exposed_ports.front();
  for (const PortMapping port : master.exposed_ports) best = merit(port) > merit(best) ? port : best;
  return best.container_port;
}

/// Members with the same address share a host.
inline void derive_from_roster(GroupFacts& facts, const std::vector<std::string_view>& addresses) {
  const Roster& roster = *facts.roster;
  facts.rank = static_cast<int>(roster.self);
  facts.size = roster.required_count;
  const Member master = roster.member(0);
  facts.master_address = master.host;
  facts.master_exposes = master.exposed_ports;
  facts.listen_port = master.exposed_ports.empty() ? port_for(*facts.name) : choose_exposed_port(master);
  facts.host = roster.member(roster.self).host;
  facts.origins = {{"rank", "config.member_id"},
                   {"size", "config.required_count"},
                   {"master_port", master.exposed_ports.empty() ? "config.group_name" : "exposed_ports"}};
  if (master.host) facts.credit("master_addr", "local_ips");

  std::string in_rank_order;  // Side by side, they are compared far faster than scattered through the file.
  for (const std::size_t entry : roster.order) {
    if (addresses[entry].empty()) return;
    in_rank_order += addresses[entry];
  }
  if (!is_host_text(in_rank_order)) return;
  HostTally tally;
  tally.reserve(addresses.size());
  std::vector<Place> places(addresses.size());
  std::string_view rest = in_rank_order;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const std::size_t size = addresses[roster.order[rank]].size();
    if (size > limits::host_name_bytes) return;
    places[rank] = tally.add(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  facts.place_ranks(tally.hosts(), Layout(std::move(places)));
  for (const char* fact : {"local_rank", "local_size", "node_index", "hosts"}) {
    facts.credit(fact, "local_ips");
  }
}

/// Into the open map.
inline void write_member(const Member& member, DocumentBuilder& out) {
  const auto write_ips = [&](std::string_view key, const std::vector<std::string>& ips) {
    out.key(key).begin_list();
    for (const std::string& ip : ips) out.text(ip);
    out.end();
  };
  if (member.announce_time) out.key("announce_time").text(member.announce_time->text());
  if (member.identity) out.key("identity").text(*member.identity);
  if (member.job_id) out.key("job_id").text(*member.job_id);
  out.key("member_id").text(member.member_id);
  out.key("network").begin_map();
  out.key("exposed_ports").begin_map();
  for (const PortMapping port : member.exposed_ports) {
    out.key(cat({port.host_port})).text(cat({port.container_port}));
  }
  out.end();
  write_ips("local_ips",
            member.local_ips.empty() && member.host ? std::vector{*member.host} : member.local_ips);
  write_ips("public_ips", member.public_ips);
  out.end();
}

inline void write_config(const Group& group, DocumentBuilder& out) {
  out.key("config").begin_map();
  out.key("group_name").text(group.name());
  out.key("member_id").text(group.self().member_id);
  out.key("required_count").literal(group.required_count());
  out.end();
}

}  // namespace detail

/// The group that a Document in Valohai's schema describes. Throws InputError.
inline Group group_from_document(Document document) {
  const auto roster = std::make_shared<detail::Roster>(std::move(document));
  const Document::Node root = roster->document.root();
  if (root.kind() != Document::Kind::map) root.fail_expected("a map with config and members");
  const Document::Node config = root.at("config");
  const Document::Node required = config.at("required_count");
  roster->required_count = detail::parse_integer<int>(required.text()).value_or(0);
  if (roster->required_count < 1) required.fail_expected("a positive whole number");

  detail::GroupFacts facts;
  facts.source = "valohai";
  facts.name = config.at("group_name").text();
  const std::vector<std::string_view> addresses = detail::read_members(root.at("members"), *roster);
  if (roster->entries.size() > static_cast<std::size_t>(roster->required_count)) {
    required.fail(detail::cat(
        {"is ", roster->required_count, ", but ", roster->entries.size(), " members are listed"}));
  }
  detail::read_self(root, *roster);
  facts.roster = roster;
  if (roster->complete()) detail::derive_from_roster(facts, addresses);
  return Group(std::move(facts));
}

/// A Document in Valohai's schema. A launcher's group has its host names written as local addresses.
inline Document to_document(const Group& group) {
  DocumentBuilder out;
  out.begin_map();
  detail::write_config(group, out);
  out.key("members").begin_list();
  for (const Member& member : group.members()) {
    out.begin_map();
    detail::write_member(member, out);
    out.end();
  }
  out.end();
  out.key("self").begin_map();
  detail::write_member(group.self(), out);
  out.end();
  out.end();
  return out.finish();
}

}  // namespace jobmeta::inline v0_2
