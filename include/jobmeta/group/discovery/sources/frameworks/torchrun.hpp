#pragma once

#include <optional>

#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// torchrun, and whatever else sets torch.distributed's variables.
inline std::optional<LaunchFacts> read_torchrun(const EnvironmentReader& in) {
  if (!in.has("RANK") || !in.has("WORLD_SIZE")) return std::nullopt;
  const bool is_hearsay = !in.has("TORCHELASTIC_RUN_ID");
  const bool is_our_export = in.text(torch_marker) == marker_value(in.text("RANK"), in.text("WORLD_SIZE"));
  if (is_hearsay && is_our_export) return std::nullopt;
  return LaunchFacts{.rank = in.index("RANK"),
                     .size = in.count("WORLD_SIZE"),
                     .local_rank = in.index("LOCAL_RANK"),
                     .local_size = in.count("LOCAL_WORLD_SIZE"),
                     .node_index = in.index("GROUP_RANK"),
                     .node_count = in.count("GROUP_WORLD_SIZE"),
                     .master_address = in.address("MASTER_ADDR"),
                     .master_port = in.port("MASTER_PORT"),
                     .is_hearsay = is_hearsay,
                     .sets_torch_variables = true};
}

inline Source torchrun_source() {
  return {.name = "torchrun",
          .precedence = Precedence::framework,
          .read_launch = read_torchrun,
          .fingerprint = {"RANK", "WORLD_SIZE", "MASTER_PORT", "TORCHELASTIC_ERROR_FILE"}};
}

}  // namespace jobmeta::inline v0_2::detail
