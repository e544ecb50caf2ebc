#pragma once

#include "jobmeta/group/discovery/environment_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// Holds the "rank/size" that torch_variables() exported.
inline constexpr const char* export_marker = "JOBMETA_EXPORTED";

/// torchrun, and whatever else sets torch.distributed's variables.
inline bool read_torchrun(Finding& found) {
  if (!found.has("RANK") || !found.has("WORLD_SIZE")) return false;
  found.is_hearsay = !found.has("TORCHELASTIC_RUN_ID");
  const bool is_ours = found.text(export_marker) == cat({found.text("RANK"), "/", found.text("WORLD_SIZE")});
  if (is_ours && found.is_hearsay) return false;
  found.read_rank("RANK", "WORLD_SIZE");
  found.read_local_rank("LOCAL_RANK", "LOCAL_WORLD_SIZE");
  found.read_node_index("GROUP_RANK", "GROUP_WORLD_SIZE");
  found.read_master("MASTER_ADDR", "MASTER_PORT");
  return true;
}

}  // namespace jobmeta::inline v0_2::detail
