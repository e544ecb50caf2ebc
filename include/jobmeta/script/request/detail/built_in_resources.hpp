#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// The resources that every built-in machine takes, and where each goes in a Request.
namespace jobmeta::inline v0_2::detail {

/// std::monostate stands for the launcher and the counts of the layout, which are read in ways of their own.
using RequestMember =
    std::variant<std::monostate, std::optional<std::int64_t> Request::*, std::optional<Bytes> Request::*,
                 std::optional<std::chrono::seconds> Request::*, std::optional<std::string> Request::*,
                 std::optional<JobArray> Request::*, std::vector<Dependency> Request::*, bool Request::*>;

struct BuiltInResource {
  std::string_view name;
  Format format;
  std::string_view description;
  RequestMember member{};
  std::optional<int> min{};
  std::optional<int> default_value{};
};

inline constexpr std::array<BuiltInResource, 17> built_in_resources{{
    {"mpi", Format::integer, "tasks in all", {}, 1},
    {"omp", Format::integer, "cores, and threads, of each task", {}, 1, 1},
    {"nodes", Format::integer, "nodes in all", {}, 1},
    {"mpi_per_node", Format::integer, "most tasks on one node", {}, 1},
    {"cores_per_node", Format::integer, "cores that a node has", {}, 1},
    {"gpus_per_node", Format::integer, "GPUs on each node", &Request::gpus_per_node, 0},
    {"memory_per_node", Format::size, "memory on each node, such as 2.5G", &Request::memory_per_node},
    {"time", Format::time, "time limit, such as 1h30m", &Request::time, 1},
    {"queue", Format::text, "queue or partition", &Request::queue},
    {"account", Format::text, "account or project to charge", &Request::account},
    {"jobname", Format::text, "name of the job", &Request::jobname},
    {"output", Format::text, "file for standard output", &Request::output},
    {"error", Format::text, "file for standard error", &Request::error},
    {"array", Format::text, "indices, such as 1-100, 1-9:2, 1,3,8 or 1-100%4", &Request::array},
    {"dependency", Format::text, "jobs to wait for, such as afterok:12:13,afterany:14",
     &Request::dependencies},
    {"exclusive", Format::boolean, "share no node with other jobs", &Request::exclusive},
    {"launcher", Format::text, "program that starts the tasks, or none"},
}};

inline ResourceOptions options_of(const BuiltInResource& resource) {
  return {.name = std::string(resource.name),
          .default_value = resource.default_value,
          .min = resource.min,
          .format = resource.format,
          .description = std::string(resource.description)};
}

}  // namespace jobmeta::inline v0_2::detail
