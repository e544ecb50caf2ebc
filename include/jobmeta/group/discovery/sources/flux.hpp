#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// A task of a Flux job. Flux puts no host list in the environment.
inline bool read_flux_task(Finding& found) {
  if (!found.has("FLUX_TASK_RANK")) return false;
  found.read_rank("FLUX_TASK_RANK", "FLUX_JOB_SIZE");
  found.read_local_rank("FLUX_TASK_LOCAL_ID", nullptr);
  found.read_node_index(nullptr, "FLUX_JOB_NNODES");
  found.read_port_key({"FLUX_JOB_ID"});
  return true;
}

inline bool read_flux_job(Finding& found) {
  const char* id_variable = found.first_set({"FLUX_ENCLOSING_ID", "FLUX_JOB_ID"});
  if (!found.has(id_variable)) return false;
  found.read_job(id_variable);
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
