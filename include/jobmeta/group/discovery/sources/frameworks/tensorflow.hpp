#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/built_in.hpp"
#include "jobmeta/group/discovery/sources/nodes.hpp"
#include "jobmeta/group/endpoint.hpp"

namespace jobmeta::inline v0_2::detail {

inline Endpoint read_cluster_entry(Document::Node entry) {
  const std::string_view text = entry.text();
  try {
    return Endpoint::parse(text);
  } catch (const InputError&) {
    entry.fail_expected("host:port");
  }
}

/// The chief and then the workers of a cluster are its ranks. Its other tasks, such as parameter servers,
/// have none.
inline LaunchFacts read_cluster(Document::Node cluster, Document::Node task, const std::string& variable) {
  const std::string_view own_role = task.at("type").text();
  std::vector<std::string> names;
  std::optional<int> rank;
  Port port = 0;
  for (const std::string_view role : {"chief", "master", "workerpool0", "worker", "workerpool1"}) {
    const std::optional<Document::Node> entries = cluster.find(role);
    if (!entries) continue;
    if (entries->kind() == Document::Kind::map)
      return {.doubt = variable + " lists only part of its cluster"};
    const int first = static_cast<int>(names.size());
    for (const Document::Node entry : entries->list()) {
      const Endpoint endpoint = read_cluster_entry(entry);
      if (names.empty()) port = endpoint.port;
      names.push_back(endpoint.host);
    }
    if (role != own_role) continue;
    const int count = static_cast<int>(names.size()) - first;
    const int index = task.find("index") ? parse_integer<int>(task.at("index").text()).value_or(-1) : 0;
    if (index < 0 || index >= count)
      task.at("index").fail_expected(cat({"an index among the ", count, " of cluster.", role}));
    rank = first + index;
  }
  if (!rank) {
    return {.doubt = cat({variable, " gives this task the type ", excerpt(own_role),
                          ", which is not among its chief and workers"})};
  }
  LaunchFacts launch = launch_on(names, variable);
  launch.rank = {rank, variable};
  launch.master_port = {port, variable};
  return launch;
}

/// The JSON of TF_CONFIG, which Vertex AI's CLUSTER_SPEC shares. Without a cluster it tells of no peers.
inline std::optional<LaunchFacts> read_cluster_variable(const EnvironmentReader& in,
                                                        const std::string& variable) {
  if (!in.reads_json()) return LaunchFacts{.doubt = needs_front_end(variable)};
  const Document document = in.json(in.text(variable), variable);
  const std::optional<Document::Node> cluster = document.root().find("cluster");
  if (!cluster || cluster->map().begin() == cluster->end()) return std::nullopt;
  const std::optional<Document::Node> task = document.root().find("task");
  if (!task) return LaunchFacts{.doubt = variable + " lists a cluster, but not which task this is"};
  return read_cluster(*cluster, *task, variable);
}

inline std::optional<LaunchFacts> read_tensorflow(const EnvironmentReader& in) {
  if (!in.has("TF_CONFIG") || (in.has(tensorflow_marker) && !in.reads_json())) return std::nullopt;
  std::optional<LaunchFacts> launch = read_cluster_variable(in, "TF_CONFIG");
  if (!launch) return std::nullopt;
  const bool is_our_export =
      launch->rank && marks(in.text(tensorflow_marker), *launch->rank.value, *launch->size.value);
  if (is_our_export) return std::nullopt;
  launch->given.push_back({"TF_CONFIG", std::string(in.text("TF_CONFIG"))});
  return launch;
}

inline constexpr BuiltInSource tensorflow_source{
    .name = "tensorflow", .precedence = Precedence::settings, .read_launch = read_tensorflow};

}  // namespace jobmeta::inline v0_2::detail
