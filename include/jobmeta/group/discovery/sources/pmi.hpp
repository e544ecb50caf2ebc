#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Any other launcher that speaks PMI or PMIx.
inline bool read_pmi(Finding& found) {
  const char* rank_variable = found.first_set({"PMI_RANK", "PMI_ID", "PMIX_RANK"});
  if (!found.has(rank_variable)) return false;
  found.read_rank(rank_variable, "PMI_SIZE");
  found.read_local_rank("PMI_LOCAL_RANK", "PMI_LOCAL_SIZE");
  found.read_port_key({"PMI_JOBID", "PMIX_NAMESPACE"});
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
