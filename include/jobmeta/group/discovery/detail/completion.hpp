#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/detail/port_for.hpp"
#include "jobmeta/group/discovery/detail/findings.hpp"
#include "jobmeta/group/discovery/detail/user_choices.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/detail/host_tally.hpp"
#include "jobmeta/group/hosts/detail/layout.hpp"

// Adds to a source's facts what is sure to follow from them.
namespace jobmeta::inline v0_2::detail {

inline void name_own_host(LaunchFacts& launch, const Environment& environment) {
  if (launch.host) return;
  const std::optional<std::string> name = environment.host_name();
  if (name && is_host_name(*name)) launch.host = {name, "the host name"};
}

inline void derive_port(LaunchFacts& launch) {
  if (launch.master_port || !launch.port_key) return;
  launch.master_port = {port_for(*launch.port_key.value), launch.port_key.from};
}

/// Where there are as many nodes as ranks, each rank is alone on its node.
inline void place_one_on_each_node(LaunchFacts& launch) {
  if (!launch.size || launch.node_count.value != launch.size.value || launch.local_rank.value > 0) return;
  if (!launch.local_rank) launch.local_rank = {0, launch.node_count.from};
  if (!launch.local_size) launch.local_size = {1, launch.node_count.from};
}

/// If all ranks are on this host, that gives their places and the master.
inline void place_on_own_host(GroupFacts& found) {
  LaunchFacts& launch = found.launch;
  if (!is_on_one_host(launch) || !launch.rank || !launch.host || found.layout) return;
  if (launch.local_rank && launch.local_rank.value != launch.rank.value) return;
  Counts counts;
  counts.add(*launch.size.value);
  const Hosts hosts = found.hosts().empty() ? single_host(*launch.host.value, *launch.size.value)
                                            : Hosts(found.hosts().names(), counts);
  found.place_ranks(hosts, Layout(counts, LaunchFacts::in_blocks));
  launch.node_index.from = "all ranks being on one host";
  if (!launch.master_address)
    launch.master_address = {launch.host.value, origin_of(launch.host, found.source)};
}

/// A launch without a port takes the job's, unless it has a key of its own. If the job's first member lets in
/// only certain ports, it always does, since that member may well be its master too.
inline void take_port_from_job(GroupFacts& found, const FoundAllocation& job, bool needs_network) {
  LaunchFacts& launch = found.launch;
  if (launch.master_port || !job.facts.port_key) return;
  const std::string from = origin_of(job.facts.port_key, job.source);
  if (!launch.port_key) launch.port_key = {job.facts.port_key.value, from};
  if (!job.group) return;
  const std::vector<PortMapping>& exposed = GroupAccess::facts(*job.group).master_exposes;
  if (!exposed.empty()) launch.master_port = {job.group->listen_port(), from};
  if (needs_network) found.master_exposes = exposed;
}

/// The job's details, with the launcher's restarts on top of the scheduler's.
inline JobDetails details_of(const LaunchFacts& launch, JobDetails job) {
  if (!launch.restart_count) return job;
  const int before = job.restart_count.value_or(0);
  job.restart_count = before + std::min(*launch.restart_count.value, INT_MAX - before);
  return job;
}

/// A launcher may pick and order the allocation's hosts as it likes, so they are never taken for its own.
inline GroupFacts complete_launch(GroupFacts found, const std::optional<FoundAllocation>& job,
                                  const EnvironmentReader& in) {
  LaunchFacts& launch = found.launch;
  if (!launch.doubt.empty()) {
    launch.rank = launch.size = {};
    found.notes.push_back(launch.doubt);
  }
  if (!launch.host && found.hosts().size() == 1) launch.host.value = found.hosts()[0].name;
  name_own_host(launch, in.environment());
  if (!launch.master_address && launch.size.value > 1) {
    const std::string job_id = job ? job->facts.job_id.value_or("") : "";
    found.launch_id = launch.port_key.value.value_or(job_id);
  }
  take_own_exports(found, in);
  take_users_master(found, in);
  place_one_on_each_node(launch);
  place_on_own_host(found);
  if (job) {
    found.allocation = job->allocation();
    found.name = job->group_name();
    take_port_from_job(found, *job, !is_on_one_host(launch));
  }
  found.job = details_of(launch, job ? job->facts.details : JobDetails());
  derive_port(launch);
  return found;
}

/// A process that no launcher numbered is a group of one.
inline LaunchFacts lone_launch(Fact<std::string> host, const Environment& environment) {
  constexpr const char* reason = "the lack of a launcher";
  LaunchFacts launch{.rank = {0, reason},
                     .size = {1, reason},
                     .local_rank = {0},
                     .local_size = {1},
                     .host = std::move(host)};
  name_own_host(launch, environment);
  return launch;
}

/// A process outside every launcher and scheduler.
inline GroupFacts single_process(const Environment& environment) {
  GroupFacts found{.source = "single", .launch = lone_launch({}, environment)};
  LaunchFacts& launch = found.launch;
  found.place_ranks(single_host(launch.host.value.value_or("localhost"), 1), Layout({{0, 0}}));
  launch.master_address = {"localhost", "the lack of a scheduler"};
  if (const std::optional<int> session = environment.session())
    launch.port_key = {cat({*session}), "the session id"};
  derive_port(launch);
  return found;
}

/// Finds a lone process's host among those of its job, and takes the scheduler's name for it.
inline void locate_own_host(GroupFacts& found) {
  LaunchFacts& launch = found.launch;
  try {
    const std::optional<std::size_t> index = found.hosts().find(*launch.host.value);
    if (!index) return;
    launch.node_index = {static_cast<int>(*index), origin_of(launch.hosts, found.source)};
    launch.host.value = found.hosts()[*index].name;
  } catch (const NoAnswerError& ambiguity) {
    found.notes.emplace_back(ambiguity.what());
  }
}

/// A process, such as a batch script, that holds an allocation and is its own master.
inline GroupFacts lone_process_in(const FoundAllocation& job, const Environment& environment) {
  GroupFacts found{.source = job.source,
                   .name = job.group_name(),
                   .launch = lone_launch(job.facts.host, environment),
                   .allocation = job.allocation(),
                   .notes = job.facts.notes,
                   .job = job.facts.details};
  LaunchFacts& launch = found.launch;
  launch.cores.value = job.facts.details.cores;
  if (!job.hosts().empty()) {
    launch.hosts = job.facts.hosts;
    launch.node_count.value = static_cast<int>(job.hosts().size());
  }
  if (const std::optional<int> slots = found.allocation->slots; slots > 1) {
    found.notes.push_back(cat({"the job has ", *slots, " slots, but this is one process: ",
                               job.facts.launcher, " starts one in each"}));
  }
  if (launch.host) {
    locate_own_host(found);
    launch.master_address = {launch.host.value, origin_of(launch.host, found.source)};
  }
  launch.port_key = job.facts.port_key;
  derive_port(launch);
  return found;
}

/// Leaves a lone process, which turns out to have possible peers, with only what holds either way. In a job
/// that is the hosts, and this one as the master: it is the batch script or one of its children.
inline GroupFacts cast_doubt(GroupFacts lone, const std::string& doubt, const EnvironmentReader& in) {
  if (!lone.allocation) {
    return complete_launch({.source = "unknown", .launch = {.doubt = doubt}}, std::nullopt, in);
  }
  LaunchFacts& launch = lone.launch;
  launch.rank = launch.size = launch.local_rank = launch.local_size = launch.cores = {};
  launch.doubt = doubt;
  lone.notes.push_back(doubt);
  return lone;
}

}  // namespace jobmeta::inline v0_2::detail
