#pragma once

#include <optional>
#include <string>

#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/mpi/openmpi.hpp"

namespace jobmeta::inline v0_2::detail {

/// Any other launcher that speaks PMI or PMIx.
inline std::optional<LaunchFacts> read_pmi(const EnvironmentReader& in) {
  const std::string rank_variable = in.first_set({"PMI_RANK", "PMI_ID", "PMIX_RANK"});
  if (rank_variable.empty()) return std::nullopt;
  const bool is_from_openmpi =
      rank_variable == "PMIX_RANK" && in.text("PMIX_RANK") == in.text("OMPI_COMM_WORLD_RANK");
  if (is_from_openmpi && is_openmpi_left_over(in)) return std::nullopt;
  return LaunchFacts{.rank = in.index(rank_variable),
                     .size = in.count("PMI_SIZE"),
                     .local_rank = in.index("PMI_LOCAL_RANK"),
                     .local_size = in.count("PMI_LOCAL_SIZE"),
                     .port_key = in.key({"PMI_JOBID", "PMIX_NAMESPACE"})};
}

inline constexpr BuiltInSource pmi_source{
    .name = "pmi",
    .precedence = Precedence::scheduler,
    .read_launch = read_pmi,
    .fingerprint = {"PMI_RANK", "PMI_ID", "PMI_SIZE", "PMIX_RANK", "PMIX_NAMESPACE"}};

}  // namespace jobmeta::inline v0_2::detail
