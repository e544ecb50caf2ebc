#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"

namespace jobmeta::inline v0_2::detail {

/// A pod that has torchrun's arguments in its variables. It is one of the nodes, not one of their workers.
inline std::optional<LaunchFacts> read_kubeflow_pod(const EnvironmentReader& in) {
  if (!in.has("PET_NODE_RANK") || !in.has("PET_NNODES")) return std::nullopt;
  const std::string rank(in.text("PET_NODE_RANK"));
  if (marks(in.text(torchrun_marker), rank, in.text("PET_NNODES"))) return std::nullopt;
  std::string_view most = in.text("PET_NNODES");
  const std::string_view least = take_until(most, ':');
  if (!most.empty() && most != least) {
    return LaunchFacts{.doubt =
                           "PET_NNODES is a range, so the nodes are numbered only once torchrun has started"};
  }
  const Fact<int> count{parse_integer<int>(least), "PET_NNODES"};
  if (count.value < 1) in.fail_expected("PET_NNODES", "a whole number from 1, or a range such as 2:4");
  LaunchFacts launch = one_on_each_node(in.index("PET_NODE_RANK"), count);
  launch.master_address = in.address("PET_MASTER_ADDR");
  launch.master_port = in.port("PET_MASTER_PORT");
  launch.port_key = launch.master_address;
  launch.given.push_back({"PET_NODE_RANK", rank});
  return launch;
}

/// The launcher's pod of an MPIJob, which has the workers in its host file.
inline std::optional<AllocationFacts> read_kubeflow_mpi_job(const EnvironmentReader& in,
                                                            ProcessRole /*role*/) {
  if (in.text("K_MPI_JOB_ROLE") != "launcher") return std::nullopt;
  AllocationFacts job;
  read_node_file(in,
                 in.first_set({"OMPI_MCA_orte_default_hostfile", "I_MPI_HYDRA_HOST_FILE", "HYDRA_HOST_FILE"}),
                 NodeFileFormat::mpi, job);
  if (job.hosts) job.port_key = {(*job.hosts.value)[0].name, job.hosts.from};
  return job;
}

inline constexpr BuiltInSource kubeflow_source{.name = "kubeflow",
                                               .precedence = Precedence::platform,
                                               .read_launch = read_kubeflow_pod,
                                               .read_allocation = read_kubeflow_mpi_job,
                                               .fingerprint = {"PET_NODE_RANK", "PET_MASTER_ADDR"}};

}  // namespace jobmeta::inline v0_2::detail
