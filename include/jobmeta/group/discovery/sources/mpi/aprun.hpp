#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// aprun, of Cray's ALPS. It has no variable for the size.
inline std::optional<LaunchFacts> read_aprun(const EnvironmentReader& in) {
  if (!in.has("ALPS_APP_PE")) return std::nullopt;
  return LaunchFacts{.rank = in.index("ALPS_APP_PE"),
                     .port_key = in.key({"ALPS_APP_ID"}),
                     .cores = in.optional_count("ALPS_APP_DEPTH")};
}

inline constexpr BuiltInSource aprun_source{.name = "aprun",
                                            .precedence = Precedence::scheduler,
                                            .read_launch = read_aprun,
                                            .fingerprint = {"ALPS_APP_PE", "ALPS_APP_ID"}};

}  // namespace jobmeta::inline v0_2::detail
