#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// PBS Pro and Torque. Neither numbers ranks.
inline bool read_pbs_job(Finding& found) {
  if (!found.has("PBS_JOBID") && !found.has("PBS_NODEFILE")) return false;
  found.read_job("PBS_JOBID");
  found.read_node_file("PBS_NODEFILE", false);
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
