#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/invisible.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

namespace jobmeta::inline v0_2 {

enum class NodeFileFormat {
  line_per_slot,   ///< A host's name, once for each of its slots.
  name_and_slots,  ///< A host's name, its slots, and anything else.
  names,           ///< Hosts' names, with blanks or commas between them. It tells no slots.
  mpi,             ///< `name slots=N` or `name:N`, as the mpiruns take them; a bare name has one slot.
};

namespace detail {

/// The slots on a line that has more than a name; 0 if they are malformed.
inline int slots_in(std::string_view rest, NodeFileFormat format) {
  rest = trim(rest);
  if (format == NodeFileFormat::mpi && !skip(rest, "slots=") && !skip(rest, ":")) return 0;
  return parse_integer<int>(rest.substr(0, rest.find_first_of(blanks))).value_or(0);
}

/// Adds the hosts of a line that is not empty. False if it is malformed.
inline bool add_node_line(std::string_view line, NodeFileFormat format, HostTally& tally) {
  const auto add = [&](std::string_view name, int slots) {
    if (!is_host_name(name) || slots < 1) return false;
    tally.add(name, slots);
    return true;
  };
  if (format == NodeFileFormat::line_per_slot) return add(line, 1);
  if (format == NodeFileFormat::names) {
    const std::vector<std::string_view> names = split(line, ", \t");
    return std::all_of(names.begin(), names.end(), [&](std::string_view name) { return add(name, 1); });
  }
  const bool is_mpi = format == NodeFileFormat::mpi;
  const bool has_colon = is_mpi && !contains(line, "slots=");
  const std::string_view name = line.substr(0, line.find_first_of(has_colon ? ": \t" : " \t"));
  return add(name, is_mpi && name == line ? 1 : slots_in(line.substr(name.size()), format));
}

inline Hosts parse_node_file(std::string_view text, const std::string& path, NodeFileFormat format) {
  const bool has_slots = format == NodeFileFormat::name_and_slots || format == NodeFileFormat::mpi;
  const std::string plain = with_plain_spaces(plain_lines(text, path));
  std::string_view rest = plain;
  HostTally tally;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (line.empty() || line.front() == '#' || add_node_line(line, format, tally)) continue;
    throw error_in_file(
        {.file = path, .line = number},
        cat({"expected a host name", has_slots ? " and its slots" : "", ", found ", excerpt(line)}));
  }
  return format == NodeFileFormat::names ? Hosts(tally.hosts().names()) : tally.hosts();
}

}  // namespace detail

/// Gives `job` the hosts in the file that `variable` names, if it is set. Often only the job's first host has
/// the file, so a missing one only adds a note. Throws InputError for a malformed one.
inline void read_node_file(const EnvironmentReader& in, TextView variable, NodeFileFormat format,
                           AllocationFacts& job) {
  if (!in.has(variable)) return;
  const std::string path(in.text(variable));
  if (!detail::exists(path)) {
    job.notes.push_back(detail::cat({variable, " names ", excerpt(path), ", which is not on this host"}));
    return;
  }
  const std::string text = detail::read_file(path, limits::group_file_bytes);
  const Hosts hosts =
      detail::within_memory(path, [&] { return detail::parse_node_file(text, path, format); });
  if (hosts.empty())
    throw detail::input_error(path, detail::cat({variable, " names this file, but it lists no hosts"}));
  job.hosts = {hosts, std::string(variable)};
}

}  // namespace jobmeta::inline v0_2
