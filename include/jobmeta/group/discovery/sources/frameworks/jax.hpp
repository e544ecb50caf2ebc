#pragma once

#include <optional>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/endpoint.hpp"

namespace jobmeta::inline v0_2::detail {

/// The variables that Kubeflow Trainer sets for JAX.
inline std::optional<LaunchFacts> read_jax_variables(const EnvironmentReader& in) {
  if (!in.has("JAX_PROCESS_ID") || !in.has("JAX_NUM_PROCESSES")) return std::nullopt;
  const std::string rank(in.text("JAX_PROCESS_ID"));
  if (marks(in.text(jax_marker), rank, in.text("JAX_NUM_PROCESSES"))) return std::nullopt;
  return LaunchFacts{.rank = in.index("JAX_PROCESS_ID"),
                     .size = in.count("JAX_NUM_PROCESSES"),
                     .given = {{"JAX_PROCESS_ID", rank}}};
}

/// Those of the older JAXJob. Their names are so plain that they count only all together.
inline std::optional<LaunchFacts> read_jax_job(const EnvironmentReader& in) {
  if (!in.has("PROCESS_ID") || !in.has("NUM_PROCESSES") || !in.has("COORDINATOR_ADDRESS"))
    return std::nullopt;
  return LaunchFacts{.rank = in.index("PROCESS_ID"), .size = in.count("NUM_PROCESSES")};
}

inline std::optional<LaunchFacts> read_jax(const EnvironmentReader& in) {
  std::optional<LaunchFacts> launch = read_jax_variables(in);
  const std::string prefix = launch ? "JAX_" : "";
  if (!launch) launch = read_jax_job(in);
  if (!launch) return std::nullopt;
  const std::string address = prefix + "COORDINATOR_ADDRESS";
  if (contains(in.text(address), ':') && !in.text(address).ends_with(']')) {
    const Endpoint coordinator = *in.endpoint(address).value;
    launch->master_address = {coordinator.host, address};
    launch->master_port = {coordinator.port, address};
  } else {
    launch->master_address = in.address(address);
    launch->master_port = in.port(prefix + "COORDINATOR_PORT");
  }
  return launch;
}

inline constexpr BuiltInSource jax_source{
    .name = "jax", .precedence = Precedence::settings, .read_launch = read_jax};

}  // namespace jobmeta::inline v0_2::detail
