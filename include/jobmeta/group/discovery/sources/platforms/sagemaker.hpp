#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"

namespace jobmeta::inline v0_2::detail {

/// The variable or file that lists the hosts; empty outside a training job. The variables come from
/// SageMaker's Python toolkit, so a bare container has only the file.
inline std::string sagemaker_origin(const EnvironmentReader& in) {
  if (in.has("SM_HOSTS") && in.has("SM_CURRENT_HOST")) return "SM_HOSTS";
  if (in.has("SM_RESOURCE_CONFIG")) return "SM_RESOURCE_CONFIG";
  if (in.first_set({"TRAINING_JOB_NAME", "TRAINING_JOB_ARN", "SM_INPUT_CONFIG_DIR"}).empty()) return {};
  const std::string path = cat(
      {in.environment().get("SM_INPUT_CONFIG_DIR").value_or("/opt/ml/input/config"), "/resourceconfig.json"});
  return exists(path) ? path : "";
}

inline void add_sagemaker_hosts(Document::Node list, std::vector<std::string>& names) {
  for (const Document::Node host : list.list()) {
    if (!is_host_name(host.text())) host.fail_expected("a host name");
    names.emplace_back(host.text());
  }
}

/// In a cluster of several kinds of instance, the hosts of the kinds that train together. Empty if all do.
inline std::vector<std::string> sagemaker_training_hosts(const EnvironmentReader& in) {
  const std::string chosen_variable = "SM_DISTRIBUTION_INSTANCE_GROUPS";
  const std::string groups_variable = in.first_set({"SM_INSTANCE_GROUPS_DICT", "SM_RESOURCE_CONFIG"});
  if (!in.has(chosen_variable) || groups_variable.empty()) return {};
  const Document chosen = in.json(in.text(chosen_variable), chosen_variable);
  const Document all = in.json(in.text(groups_variable), groups_variable);
  const std::optional<Document::Node> groups =
      groups_variable == "SM_RESOURCE_CONFIG" ? all.root().find("instance_groups") : all.root();
  if (!groups) return {};
  std::vector<std::string> names;
  for (const Document::Node group : *groups) {
    for (const Document::Node name : chosen.root().list()) {
      if (name.text() == group.at("instance_group_name").text())
        add_sagemaker_hosts(group.at("hosts"), names);
    }
  }
  return names;
}

/// A host of a training job. The ranks follow SageMaker's order, in which algo-10 comes before algo-2.
inline std::optional<LaunchFacts> read_sagemaker_host(const EnvironmentReader& in) {
  const std::string origin = sagemaker_origin(in);
  if (origin.empty()) return std::nullopt;
  if (!in.reads_json()) return LaunchFacts{.doubt = needs_front_end(origin)};
  const bool is_file = contains(origin, '/');
  const Document document =
      in.json(is_file ? read_file(origin, limits::group_file_bytes) : std::string(in.text(origin)), origin);
  const bool is_bare_list = origin == "SM_HOSTS";
  const Document::Node list = is_bare_list ? document.root() : document.root().at("hosts");
  const std::string_view own =
      is_bare_list ? in.text("SM_CURRENT_HOST") : document.root().at("current_host").text();

  std::vector<std::string> names;
  add_sagemaker_hosts(list, names);
  if (std::count(names.begin(), names.end(), own) != 1)
    list.fail(cat({"expected the current host, ", excerpt(own), ", to be listed once"}));
  if (std::vector<std::string> training = sagemaker_training_hosts(in); !training.empty())
    names.swap(training);
  const auto position = std::find(names.begin(), names.end(), own);
  if (position == names.end())
    return LaunchFacts{.doubt = cat({own, " is in none of SM_DISTRIBUTION_INSTANCE_GROUPS"})};

  LaunchFacts launch = launch_on(names, origin);
  launch.rank = {static_cast<int>(position - names.begin()), is_bare_list ? "SM_CURRENT_HOST" : origin};
  launch.port_key = launch.master_address;  // Each job has a network of its own.
  return launch;
}

inline std::optional<AllocationFacts> read_sagemaker_job(const EnvironmentReader& in, ProcessRole /*role*/) {
  const std::optional<LaunchFacts> launch = read_sagemaker_host(in);
  if (!launch) return std::nullopt;
  return AllocationFacts{
      .job_id = in.word("TRAINING_JOB_NAME").value, .hosts = launch->hosts, .port_key = launch->port_key};
}

inline constexpr BuiltInSource sagemaker_source{.name = "sagemaker",
                                                .precedence = Precedence::platform,
                                                .read_launch = read_sagemaker_host,
                                                .read_allocation = read_sagemaker_job};

}  // namespace jobmeta::inline v0_2::detail
