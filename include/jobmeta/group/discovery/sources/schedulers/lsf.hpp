#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/group/discovery/node_file.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"

namespace jobmeta::inline v0_2::detail {

/// A task of IBM's jsrun.
inline std::optional<LaunchFacts> read_jsrun(const EnvironmentReader& in) {
  if (!in.has("JSM_NAMESPACE_RANK")) return std::nullopt;
  return LaunchFacts{.rank = in.index("JSM_NAMESPACE_RANK"),
                     .size = in.count("JSM_NAMESPACE_SIZE"),
                     .local_rank = in.index("JSM_NAMESPACE_LOCAL_RANK"),
                     .local_size = in.count("JSM_NAMESPACE_LOCAL_SIZE"),
                     .port_key = in.key({"LSB_JOBID", "LSB_JOBINDEX", "PMIX_NAMESPACE"})};
}

/// From `a 4 b 3`.
inline Fact<Hosts> read_lsf_pairs(const EnvironmentReader& in) {
  const std::vector<std::string_view> words = split(in.text("LSB_MCPU_HOSTS"));
  HostTally tally;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const int slots = i + 1 < words.size() ? parse_integer<int>(words[i + 1]).value_or(0) : 0;
    if (slots < 1 || !is_host_name(words[i]))
      in.fail_expected("LSB_MCPU_HOSTS", "pairs of a host name and its slots");
    tally.add(words[i], slots);
  }
  return {tally.hosts(), "LSB_MCPU_HOSTS"};
}

/// From `a a b`.
inline Fact<Hosts> read_lsf_slots(const EnvironmentReader& in) {
  HostTally tally;
  for (const std::string_view name : split(in.text("LSB_HOSTS"))) {
    if (!is_host_name(name)) in.fail_expected("LSB_HOSTS", "host names");
    tally.add(name);
  }
  return {tally.hosts(), "LSB_HOSTS"};
}

inline std::optional<AllocationFacts> read_lsf_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  if (!in.has("LSB_JOBID") && !in.has("LSB_MCPU_HOSTS") && !in.has("LSB_HOSTS")) return std::nullopt;
  AllocationFacts job{.job_id = in.word("LSB_JOBID").value,
                      .port_key = in.key({"LSB_JOBID", "LSB_JOBINDEX"})};
  // Outside an array the index is 0. Nothing tells an array's first index, and so neither its size.
  if (const Fact<int> index = in.optional_index("LSB_JOBINDEX"); index.value > 0)
    job.details.array_index = index.value;
  if (in.has("LSB_MCPU_HOSTS")) job.hosts = read_lsf_pairs(in);
  if (!job.hosts) read_node_file(in, "LSB_DJOB_HOSTFILE", NodeFileFormat::line_per_slot, job);
  if (!job.hosts && in.has("LSB_HOSTS")) job.hosts = read_lsf_slots(in);
  return job;
}

inline constexpr BuiltInSource lsf_source{.name = "lsf",
                                          .precedence = Precedence::scheduler,
                                          .read_launch = read_jsrun,
                                          .read_allocation = read_lsf_job,
                                          .fingerprint = {"JSM_NAMESPACE_RANK", "PMIX_NAMESPACE"},
                                          .job_variables = {"LSB_JOBID"},
                                          .daemon_name = "res"};

}  // namespace jobmeta::inline v0_2::detail
