#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jobmeta/script/formula/detail/formula_access.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

// The resources that every built-in machine takes, and where each goes in a Request.
namespace jobmeta::inline v0_2::detail {

/// std::monostate stands for those that are read in ways of their own, such as the layout and the set-up.
using RequestMember =
    std::variant<std::monostate, std::optional<bool> Request::*, std::optional<MailEvents> Request::*,
                 std::optional<std::chrono::seconds> Request::*, std::optional<std::string> Request::*,
                 std::optional<JobArray> Request::*, std::vector<Dependency> Request::*, bool Request::*>;

struct BuiltInResource {
  std::string_view name;
  Format format;
  std::string_view description;
  RequestMember member{};
  std::optional<int> min{};
};

inline constexpr auto built_in_resources = std::to_array<BuiltInResource>({
    {"mpi", Format::integer, "tasks in all", {}, 1},
    {"omp", Format::integer, "threads of each task", {}, 1},
    {"cores_per_task", Format::integer, "cores of each task", {}, 1},
    {"nodes", Format::integer, "nodes in all", {}, 1},
    {"mpi_per_node", Format::integer, "most tasks on one node", {}, 1},
    {"cores_per_node", Format::integer, "cores that a node has", {}, 1},
    {"gpus_per_node", Format::integer, "GPUs on each node", {}, 0},
    {"gpus_per_task", Format::integer, "GPUs of each task", {}, 0},
    {"gpu_type", Format::text, "model of the GPUs, such as a100", &Request::gpu_type},
    {"memory_per_node", Format::size, "memory on each node, such as 2.5G"},
    {"memory_per_core", Format::size, "memory for each core, instead"},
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
    {"qos", Format::text, "quality of service", &Request::qos},
    {"constraint", Format::text, "what the nodes must have, in the scheduler's words", &Request::constraint},
    {"reservation", Format::text, "reservation to run in", &Request::reservation},
    {"mail", Format::text, "address for mail about the job", &Request::mail},
    {"mail_on", Format::text, "when to send it: some of begin,end,fail", &Request::mail_on},
    {"requeue", Format::boolean, "whether the scheduler may run the job again", &Request::requeue},
    {"warning", Format::time, "how long before the limit the tasks get SIGUSR1", {}, 1},
    {"directive", Format::code, "one more directive, as written"},
    {"modules", Format::text, "modules to load, separated by commas"},
    {"directory", Format::text, "where the command runs"},
    {"before", Format::code, "shell code before the command"},
    {"after", Format::code, "shell code after the command"},
    {"launcher", Format::text, "program that starts the tasks, or none"},
    {"launcher_kind", Format::text, "whose options it takes, such as openmpi, hydra or pals"},
    {"launcher_options", Format::text, "words after the launcher's counts"},
    {"wrapper", Format::text, "words between those and the command"},
});

/// A caller's values for these add to the machine's, and there may be several.
inline bool adds_up(const ResourceOptions& resource) {
  return !resource.own &&
         is_one_of(resource.name, {"directive", "modules", "before", "after", "launcher_options", "wrapper"});
}

/// Whether version 1 of machine files has this built-in resource. Any other name was free for a machine's
/// own.
inline bool is_in_version_1(std::string_view name) {
  return is_one_of(
      name, {"mpi", "omp", "nodes", "mpi_per_node", "cores_per_node", "gpus_per_node", "memory_per_node",
             "time", "queue", "account", "jobname", "output", "error", "array", "dependency", "exclusive",
             "launcher", "mpi_plugin", "parallel_environment"});
}

inline ResourceOptions options_of(const BuiltInResource& resource) {
  ResourceOptions options{.name = std::string(resource.name),
                          .min = resource.min,
                          .format = resource.format,
                          .description = std::string(resource.description)};
  if (resource.name == "omp") options.default_value = 1;
  if (resource.name == "cores_per_task") options.default_value = formula_of(name_term("omp"));
  return options;
}

/// The definition of `env.NAME`.
inline ResourceOptions variable_options(std::string_view name) {
  return {.name = std::string(name), .format = Format::text, .description = "variable that every task gets"};
}

}  // namespace jobmeta::inline v0_2::detail
