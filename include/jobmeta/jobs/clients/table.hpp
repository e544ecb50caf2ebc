#pragma once

#include <array>

#include "jobmeta/jobs/clients/flux.hpp"
#include "jobmeta/jobs/clients/local.hpp"
#include "jobmeta/jobs/clients/lsf.hpp"
#include "jobmeta/jobs/clients/pbs.hpp"
#include "jobmeta/jobs/clients/sge.hpp"
#include "jobmeta/jobs/clients/slurm.hpp"

namespace jobmeta::inline v0_2::detail {

inline constexpr std::array clients{slurm::client, pbs::pbspro_client, pbs::torque_client, lsf::client,
                                    sge::client,   flux::client,       local::client};

}  // namespace jobmeta::inline v0_2::detail
