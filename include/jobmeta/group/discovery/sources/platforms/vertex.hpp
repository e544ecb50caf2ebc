#pragma once

#include <optional>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/frameworks/tensorflow.hpp"

namespace jobmeta::inline v0_2::detail {

/// A replica of a Vertex AI training job. Other programs use the variable's name too, but not for JSON.
inline std::optional<LaunchFacts> read_vertex(const EnvironmentReader& in) {
  if (!trim(in.text("CLUSTER_SPEC")).starts_with('{')) return std::nullopt;
  return read_cluster_variable(in, "CLUSTER_SPEC");
}

inline constexpr BuiltInSource vertex_source{.name = "vertex",
                                             .precedence = Precedence::platform,
                                             .read_launch = read_vertex,
                                             .fingerprint = {"CLUSTER_SPEC"}};

}  // namespace jobmeta::inline v0_2::detail
