#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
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
};

namespace detail {

inline Hosts parse_node_file(std::string_view text, const std::string& path, NodeFileFormat format) {
  const bool has_slots = format == NodeFileFormat::name_and_slots;
  std::string_view rest = plain_lines(text, path);
  HostTally tally;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (line.empty() || line.front() == '#') continue;
    std::string_view name = line;
    int slots = 1;
    if (has_slots) {
      const std::vector<std::string_view> words = split(line);
      name = words[0];
      slots = words.size() > 1 ? parse_integer<int>(words[1]).value_or(0) : 0;
    }
    if (!is_host_name(name) || slots < 1) {
      throw error_in_file(
          {.file = path, .line = number},
          cat({"expected a host name", has_slots ? " and its slots" : "", ", found ", excerpt(line)}));
    }
    tally.add(name, slots);
  }
  return tally.hosts();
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
