#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Grid Engine. It numbers no ranks.
inline bool read_sge_job(Finding& found) {
  if (!found.has("PE_HOSTFILE") && !(found.has("JOB_ID") && found.has("NSLOTS"))) return false;
  found.read_job("JOB_ID");
  found.read_port_key({"JOB_ID", "SGE_TASK_ID"});
  found.read_host("HOSTNAME");
  // In a task on another node, NSLOTS and NHOSTS tell of that node alone.
  if (found.text("JOB_NAME") != "petask") {
    found.allocation->slots = found.number("NSLOTS", 1);
    if (found.host && found.allocation->slots && found.number("NHOSTS", 1) == 1) {
      found.allocate(single_host(*found.host, *found.allocation->slots), "HOSTNAME");
    }
  }
  found.read_node_file("PE_HOSTFILE", true);
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
