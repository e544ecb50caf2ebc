#pragma once

#include <optional>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"

namespace jobmeta::inline v0_2::detail {

/// horovodrun without MPI. Its rendezvous address is the launcher's own, which need not be rank 0's.
inline std::optional<LaunchFacts> read_horovod(const EnvironmentReader& in) {
  if (!in.has("HOROVOD_RANK")) return std::nullopt;
  return LaunchFacts{.rank = in.index("HOROVOD_RANK"),
                     .size = in.count("HOROVOD_SIZE"),
                     .local_rank = in.index("HOROVOD_LOCAL_RANK"),
                     .local_size = in.count("HOROVOD_LOCAL_SIZE"),
                     .port_key = in.key({"HOROVOD_GLOO_RENDEZVOUS_PORT"})};
}

inline constexpr BuiltInSource horovod_source{
    .name = "horovod",
    .precedence = Precedence::mpi,
    .read_launch = read_horovod,
    .fingerprint = {"HOROVOD_RANK", "HOROVOD_GLOO_RENDEZVOUS_PORT"}};

}  // namespace jobmeta::inline v0_2::detail
