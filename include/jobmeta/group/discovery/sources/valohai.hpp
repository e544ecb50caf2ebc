#pragma once

#include <string>

#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/valohai/io.hpp"

namespace jobmeta::inline v0_2::detail {

/// A member of a Valohai distributed task.
inline bool read_valohai(Finding& found) {
  const std::optional<std::string> path = default_group_file(*found.environment);
  if (!path) return false;
  if (found.loader == nullptr) {
    throw NoAnswerError(cat({*path,
                             " describes this job, but reading it needs a JSON or YAML front end; call "
                             "jobmeta::discover() from <jobmeta/load.hpp>"}));
  }
  const Group group = found.loader(*path);
  static_cast<GroupFacts&>(found) = group.facts();
  for (Origin& origin : found.origins) origin.from = cat({origin.from, " in ", *path});
  found.port_key = group.name();
  found.allocation = Allocation{{}, group.name(), found.hosts, found.hosts.total_slots()};
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
