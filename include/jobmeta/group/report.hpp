#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/faithful_text.hpp"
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

template <class Out, class T>
void report_value(Out& out, const std::optional<T>& value) {
  if (!value) return out.null();
  if constexpr (Integer<T>) {
    out.literal(*value);
  } else {
    out.text(*value);
  }
}

template <class Out>
void report_hosts(Out& out, const Hosts& hosts) {
  if (hosts.empty()) return out.null();
  out.begin_list();
  for (const Host& host : hosts) {
    out.begin_map();
    out.key("name").text(host.name);
    report_value(out.key("slots"), host.slots);
    out.end();
  }
  out.end();
}

template <class Out>
void report_allocation(Out& out, const Group& group) {
  if (!group.has_allocation()) return out.null();
  const Allocation allocation = group.allocation();
  out.begin_map();
  out.key("source").text(allocation.source);
  report_value(out.key("job_id"), allocation.job_id);
  report_value(out.key("slots"), allocation.slots);
  report_hosts(out.key("hosts"), allocation.hosts);
  out.end();
}

template <class Out>
void report_facts(GroupWriter<Out>& out, const Group& group) {
  out.key("source").text(group.source());
  out.key("name").text(group.name());
  out.key("complete").literal(group.complete() ? "true" : "false");
  report_value(out.key("rank"), group.known_rank());
  report_value(out.key("size"), group.known_size());
  report_value(out.key("local_rank"), group.local_rank());
  report_value(out.key("local_size"), group.local_size());
  report_value(out.key("node_index"), group.node_index());
  report_value(out.key("node_count"), group.node_count());
  report_value(out.key("master_addr"), group.master_address());
  report_value(out.key("master_port"), group.master_port());
  report_value(out.key("array_index"), group.array_index());
  report_value(out.key("array_size"), group.array_size());
  report_value(out.key("restart_count"), group.restart_count());
  const std::optional<std::chrono::sys_seconds> end = group.end_time();
  report_value(out.key("end_time"), end ? std::optional(end->time_since_epoch().count()) : std::nullopt);
  report_value(out.key("cores"), group.cores());
  report_hosts(out.key("hosts"), group.has_hosts() ? group.hosts() : Hosts());
  report_allocation(out.key("allocation"), group);
}

template <class Out>
void write_report(const Group& group, Out& out) {
  GroupWriter writer(group, out);
  report_facts(writer, group);
  writer.key("origins").begin_map();
  for (const Origin& origin : group.origins()) out.key(origin.fact).text(origin.from);
  out.end();
  writer.key("notes").begin_list();
  for (const std::string& note : group.notes()) out.text(note);
  out.end();
  if (can_list_members(group)) {
    writer.write_config();
    writer.write_members([&](const Member& member) {
      report_value(writer.key("rank"), member.rank);
      report_value(writer.key("host"), member.host);
      report_value(writer.key("node_index"), member.node_index);
      report_value(writer.key("local_rank"), member.local_rank);
    });
  }
  writer.finish();
}

}  // namespace detail

/// All that is known of a group, with null for what is not, and where it came from: what `jobmeta group
/// --json` prints. If the members can be listed, it is also a group file.
[[nodiscard]] inline Document group_report(const Group& group) {
  DocumentBuilder out;
  detail::write_report(group, out);
  return out.finish();
}

/// Passes the text of group_report() to `take` in parts, so that a large one is never in memory whole:
/// `write_group_report<Json>(group, take)`. It has no indentation if that would make it too large to load
/// as a group file. Returns its size in bytes. Throws ValueError, before the first part, for text that is not
/// UTF-8.
template <class Format>
std::size_t write_group_report(const Group& group, const std::function<void(std::string_view)>& take) {
  const auto write = [&](detail::TextStyle style, bool is_trial) {
    std::size_t size = 0;
    typename Format::Writer out(style, [&](std::string_view part) {
      size += part.size();
      if (!is_trial) take(part);
    });
    detail::write_report(group, out);
    out.finish();
    return size;
  };
  const bool fits = write(detail::TextStyle::indented, true) <= limits::group_file_bytes;
  return write(fits ? detail::TextStyle::indented : detail::TextStyle::compact, false);
}

}  // namespace jobmeta::inline v0_2
