#pragma once

#include <optional>
#include <string>

#include <jobmeta/group.hpp>

#include "table.hpp"

// The tables that `jobmeta group` prints.
namespace cli {

inline std::string hosts_text(const jobmeta::Hosts& hosts, const std::optional<int>& slots) {
  const std::string names = hosts.names().text();
  if (!slots) return names.empty() ? "-" : names;
  return names + (names.empty() ? "" : ", ") + std::to_string(*slots) + (*slots == 1 ? " slot" : " slots");
}

inline std::string facts_table(const jobmeta::Group& group) {
  Table table;
  const auto add = [&](const std::string& fact, const std::string& value) {
    std::string from;
    for (const jobmeta::Origin& origin : group.origins()) {
      if (origin.fact == fact && value != "-") from = "from " + origin.from;
    }
    table.add({fact, value, from});
  };
  add("source", group.source());
  add("name", group.name());
  if (!group.complete()) {
    add("incomplete", std::to_string(group.members().size()) + " of " +
                          std::to_string(group.required_count()) + " members");
  }
  add("rank", cell(group.known_rank()));
  add("size", cell(group.known_size()));
  add("local_rank", cell(group.local_rank()));
  add("local_size", cell(group.local_size()));
  add("node_index", cell(group.node_index()));
  add("hosts", group.has_hosts() ? hosts_text(group.hosts(), group.hosts().total_slots()) : "-");
  add("master_addr", cell(group.master_address()));
  add("master_port", cell(group.master_port()));
  if (group.has_allocation()) {
    add("allocation", hosts_text(group.allocation().hosts, group.allocation().slots));
  }
  const auto add_if_known = [&](const char* fact, const std::optional<int>& value) {
    if (value) add(fact, cell(value));
  };
  add_if_known("array_index", group.array_index());
  add_if_known("array_size", group.array_size());
  add_if_known("restart_count", group.restart_count());
  if (const auto end = group.end_time()) add("end_time", std::to_string(end->time_since_epoch().count()));
  add_if_known("cores", group.cores());
  return table.text();
}

inline std::string group_table(const jobmeta::Group& group) {
  if (!jobmeta::can_list_members(group)) return facts_table(group);
  Table table;
  table.add({"", "RANK", "ID", "HOST", "NODE", "LOCAL", "IDENTITY"});
  const std::string self = group.self().member_id;
  for (const jobmeta::Member& member : group.members()) {
    table.add({member.member_id == self ? "*" : "", cell(member.rank), member.member_id, cell(member.host),
               cell(member.node_index), cell(member.local_rank), cell(member.identity)});
  }
  return facts_table(group) + '\n' + table.text();
}

}  // namespace cli
