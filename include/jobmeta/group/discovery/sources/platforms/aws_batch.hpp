#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"

namespace jobmeta::inline v0_2::detail {

/// A node of a multi-node job. The main node may have any index, so it is moved to the front.
inline std::optional<LaunchFacts> read_aws_batch_node(const EnvironmentReader& in) {
  Fact<int> index = in.index("AWS_BATCH_JOB_NODE_INDEX");
  if (!index) return std::nullopt;
  const Fact<int> count = in.count("AWS_BATCH_JOB_NUM_NODES");
  const Fact<int> main_index = in.index("AWS_BATCH_JOB_MAIN_NODE_INDEX");
  if (!main_index) return one_on_each_node(index, count);
  if (count && main_index.value >= count.value)
    in.fail_expected(main_index.from, cat({"one of the ", *count.value, " nodes"}));
  const bool is_main = index.value == main_index.value;
  if (index.value < main_index.value) ++*index.value;
  if (is_main) index.value = 0;
  LaunchFacts launch = one_on_each_node(index, count);
  // Only the other nodes are told the main node's address.
  launch.master_address = in.address("AWS_BATCH_JOB_MAIN_NODE_PRIVATE_IPV4_ADDRESS");
  if (is_main && !launch.master_address)
    launch.master_address = {in.environment().host_name(), "the host name"};
  return launch;
}

inline std::optional<AllocationFacts> read_aws_batch_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("AWS_BATCH_JOB_ID") && !in.has("AWS_BATCH_JOB_NODE_INDEX")) return std::nullopt;
  std::string_view own_id = in.text("AWS_BATCH_JOB_ID");
  const std::string id(take_until(own_id, '#'));  // Each node has its index after the job's id.
  AllocationFacts job{.port_key = {"aws-batch." + id, "AWS_BATCH_JOB_ID"},
                      .details = {.array_index = in.optional_index("AWS_BATCH_JOB_ARRAY_INDEX").value}};
  if (!id.empty()) job.job_id = id;
  if (const Fact<int> attempt = in.optional_count("AWS_BATCH_JOB_ATTEMPT"))
    job.details.restart_count = *attempt.value - 1;
  return job;
}

inline constexpr BuiltInSource aws_batch_source{.name = "aws-batch",
                                                .precedence = Precedence::platform,
                                                .read_launch = read_aws_batch_node,
                                                .read_allocation = read_aws_batch_job,
                                                .job_variables = {"AWS_BATCH_JOB_ID"}};

}  // namespace jobmeta::inline v0_2::detail
