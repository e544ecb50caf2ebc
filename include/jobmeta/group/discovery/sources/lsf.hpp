#pragma once

#include <cstddef>

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// A task of IBM's jsrun.
inline bool read_jsrun(Finding& found) {
  if (!found.has("JSM_NAMESPACE_RANK")) return false;
  found.read_rank("JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE");
  found.read_local_rank("JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE");
  found.read_port_key({"LSB_JOBID", "LSB_JOBINDEX", "PMIX_NAMESPACE"});
  return true;
}

inline bool read_lsf_job(Finding& found) {
  const char* list_variable = found.first_set({"LSB_MCPU_HOSTS", "LSB_HOSTS"});
  if (!found.has("LSB_JOBID") && !found.has(list_variable)) return false;
  found.read_job("LSB_JOBID");
  found.read_port_key({"LSB_JOBID", "LSB_JOBINDEX"});
  const bool in_pairs = found.has("LSB_MCPU_HOSTS");
  if (!in_pairs) found.read_node_file("LSB_DJOB_HOSTFILE", false);
  if (!found.allocation->hosts.empty()) return true;

  const auto words = split(found.text(list_variable));
  HostTally tally;
  for (std::size_t i = 0; i < words.size(); i += in_pairs ? 2 : 1) {
    const int slots = !in_pairs ? 1 : i + 1 < words.size() ? parse_integer<int>(words[i + 1]).value_or(0) : 0;
    if (slots < 1 || !is_host_name(words[i])) {
      found.fail_expected(list_variable, in_pairs ? "pairs of a host name and its slots" : "host names");
    }
    tally.add(words[i], slots);
  }
  found.allocate(tally.hosts(), list_variable);
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
