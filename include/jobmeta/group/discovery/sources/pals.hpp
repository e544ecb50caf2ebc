#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Cray PALS. It has no variable for the size, but some sites set PMI's beside it.
inline bool read_pals(Finding& found) {
  if (!found.has("PALS_RANKID")) return false;
  found.read_rank("PALS_RANKID", found.text("PMI_RANK") == found.text("PALS_RANKID") ? "PMI_SIZE" : nullptr);
  found.read_local_rank("PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE");
  found.read_node_index("PALS_NODEID", nullptr);
  found.read_port_key({"PALS_APID"});
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
