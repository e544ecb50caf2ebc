#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/valohai/detail/group_writer.hpp"

namespace jobmeta::inline v0_2 {

/// Whether members() and self() have answers. Some launchers do not tell how many ranks there are.
[[nodiscard]] inline bool can_list_members(const Group& group) {
  return !group.complete() || (group.known_rank() && group.known_size());
}

namespace detail {

template <class T>
void report_value(std::string_view key, const std::optional<T>& value, DocumentBuilder& out) {
  out.key(key);
  if (!value) return out.null();
  if constexpr (Integer<T>) {
    out.literal(*value);
  } else {
    out.text(*value);
  }
}

inline void report_hosts(const Hosts& hosts, DocumentBuilder& out) {
  if (hosts.empty()) return out.key("hosts").null();
  out.key("hosts").begin_list();
  for (const Host& host : hosts) {
    out.begin_map();
    out.key("name").text(host.name);
    report_value("slots", host.slots, out);
    out.end();
  }
  out.end();
}

inline void report_allocation(const Group& group, DocumentBuilder& out) {
  if (!group.has_allocation()) return out.key("allocation").null();
  const Allocation allocation = group.allocation();
  out.key("allocation").begin_map();
  out.key("source").text(allocation.source);
  report_value("job_id", allocation.job_id, out);
  report_value("slots", allocation.slots, out);
  report_hosts(allocation.hosts, out);
  out.end();
}

inline void report_facts(const Group& group, DocumentBuilder& out) {
  out.key("source").text(group.source());
  out.key("name").text(group.name());
  out.key("complete").literal(group.complete() ? "true" : "false");
  report_value("rank", group.known_rank(), out);
  report_value("size", group.known_size(), out);
  report_value("local_rank", group.local_rank(), out);
  report_value("local_size", group.local_size(), out);
  report_value("node_index", group.node_index(), out);
  report_value("node_count", group.node_count(), out);
  report_value("master_addr", group.master_address(), out);
  report_value("master_port", group.master_port(), out);
  report_value("array_index", group.array_index(), out);
  report_value("array_size", group.array_size(), out);
  report_value("restart_count", group.restart_count(), out);
  const std::optional<std::chrono::sys_seconds> end = group.end_time();
  report_value("end_time", end ? std::optional(end->time_since_epoch().count()) : std::nullopt, out);
  report_value("cores", group.cores(), out);
  report_hosts(group.has_hosts() ? group.hosts() : Hosts(), out);
  report_allocation(group, out);
  out.key("origins").begin_map();
  for (const Origin& origin : group.origins()) out.key(origin.fact).text(origin.from);
  out.end();
  out.key("notes").begin_list();
  for (const std::string& note : group.notes()) out.text(note);
  out.end();
}

inline void report_members(const Group& group, DocumentBuilder& out) {
  GroupWriter writer(group, out);
  writer.write_config();
  writer.write_members([&](const Member& member) {
    report_value("rank", member.rank, out);
    report_value("host", member.host, out);
    report_value("node_index", member.node_index, out);
    report_value("local_rank", member.local_rank, out);
  });
  writer.keep_other_top_level_keys();
}

}  // namespace detail

/// All that is known of a group, with null for what is not, and where it came from: what `jobmeta group
/// --json` prints. If the members can be listed, it is also a group file.
[[nodiscard]] inline Document group_report(const Group& group) {
  DocumentBuilder out;
  out.begin_map();
  detail::report_facts(group, out);
  if (can_list_members(group)) detail::report_members(group, out);
  out.end();
  return out.finish();
}

}  // namespace jobmeta::inline v0_2
