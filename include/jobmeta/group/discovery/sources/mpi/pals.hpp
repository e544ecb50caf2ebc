#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// Cray PALS. It has no variable for the size, but some sites set PMI's beside it.
inline std::optional<LaunchFacts> read_pals(const EnvironmentReader& in) {
  if (!in.has("PALS_RANKID")) return std::nullopt;
  const bool has_pmi = in.text("PMI_RANK") == in.text("PALS_RANKID");
  return LaunchFacts{.rank = in.index("PALS_RANKID"),
                     .size = has_pmi ? in.count("PMI_SIZE") : Fact<int>(),
                     .local_rank = in.index("PALS_LOCAL_RANKID"),
                     .local_size = in.count("PALS_LOCAL_SIZE"),
                     .node_index = in.index("PALS_NODEID"),
                     .port_key = in.key({"PALS_APID"}),
                     .cores = in.optional_count("PALS_DEPTH")};
}

inline constexpr BuiltInSource pals_source{.name = "pals",
                                           .precedence = Precedence::scheduler,
                                           .read_launch = read_pals,
                                           .fingerprint = {"PALS_RANKID", "PALS_APID"}};

}  // namespace jobmeta::inline v0_2::detail
