#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/detail/slurm_options.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::slurm {

// Left alone, Slurm fills the first nodes, and on a busy one 22.05 grants too few CPUs for srun to start.
// Both of the next two options book a full node's CPUs on each node. Where the tasks do not divide evenly,
// --mincpus keeps their count.
inline bool states_tasks_per_node(const Request& request) {
  return request.is_even() || request.asks_mpi_per_node;
}

inline Option::Values tasks_on_a_node(const Request& request) {
  if (!request.mpi_per_node || !states_tasks_per_node(request)) return {};
  return {cat({*request.mpi_per_node})};
}

inline Option::Values cpus_on_a_node(const Request& request) {
  if (!request.mpi_per_node || states_tasks_per_node(request)) return {};
  return {cat({*request.mpi_per_node * request.omp})};
}

inline Option::Values gpus(const Request& request) {
  if (!request.gpus_per_node) return {};
  return {cat({"gpu:", *request.gpus_per_node})};
}

inline Option::Values memory(const Request& request) {
  if (!request.memory_per_node) return {};
  return {request.memory_per_node->count == 0 ? "0" : cat({*mebibytes_per_node(request), "M"})};
}

inline Option::Values time(const Request& request) {
  constexpr std::int64_t day = 86400;
  if (!request.time) return {};
  const std::int64_t seconds = request.time->count();
  return {cat({seconds < day ? "" : cat({seconds / day, "-"}), clock_text(seconds % day)})};
}

inline Option::Values name(const Request& request) {
  constexpr std::size_t longest = 1024;
  if (!request.jobname) return {};
  if (request.jobname->size() > longest) throw Refusal("jobname", "it is over 1024 bytes");
  return {backslash_quoted(*request.jobname)};
}

/// A file name goes through a second layer, where a backslash escapes and also turns %j and its like off.
inline Option::Values path(std::string_view resource, const std::optional<std::string>& file,
                           const Request& request) {
  if (!file) return {};
  if (contains(*file, '\\') && contains(*file, '%')) {
    throw Refusal(resource, "a backslash turns the % patterns off");
  }
  if (contains(*file, "%x") && contains(request.jobname.value_or(""), '/')) {
    throw Refusal(resource, "%x would put the / of the job's name into the path");
  }
  return {backslash_quoted(escaped(*file, "\\"))};
}

inline Option::Values output(const Request& request) { return path("output", request.output, request); }
inline Option::Values error(const Request& request) { return path("error", request.error, request); }

inline Option::Values array(const Request& request) {
  if (!request.array) return {};
  return {request.array->indices() + request.array->limit_suffix()};
}

/// `12`; `12_3` for an array's element; `12+1` for a component, or for a delay after `after:`.
inline bool is_job_id(std::string_view text) {
  std::string_view id = take_until(text, ';');
  const auto take_number = [&] { return parse_integer<std::uint32_t>(take_while(id, decimal_digits)); };
  return take_number() > 0U && (!skip(id, "_") || take_number()) && (!skip(id, "+") || take_number()) &&
         id.empty();
}

inline Option::Values dependencies(const Request& request) {
  std::string conditions;
  for (const Dependency& dependency : request.dependencies) {
    const std::string text = dependency.text();
    append_item(conditions, ",", text.substr(0, text.find(';')));
  }
  return unless_empty(conditions);
}

/// A number means another job on another cluster, so a job goes to the cluster of those that it waits for.
inline Option::Values cluster(const Request& request) {
  std::optional<std::string_view> common;
  for (const Dependency& dependency : request.dependencies) {
    std::string_view own = dependency.job;
    if (take_until(own, ';').empty()) continue;
    if (common.value_or(own) != own) throw Refusal("dependency", "the jobs must all be on one cluster");
    common = own;
  }
  const auto says_the_same = [&](const Directive& directive) {
    return is_one_of(bare_flag(directive.flag), {"--clusters", "--cluster", "-M"}) &&
           directive.value == common;
  };
  if (std::ranges::any_of(request.site_directives, says_the_same)) return {};
  return unless_empty(std::string(common.value_or("")));
}

inline ScriptBody body(const Request& request) {
  const std::optional<DialectValue> chosen = request.dialect_value("mpi_plugin");
  if (!chosen) return {};
  const std::string plugin = shell_quote(chosen->text);
  // The variable is for any srun in the extra text.
  return {.setup = cat({"export SLURM_MPI_TYPE=", plugin, "\n"}), .launcher_options = "--mpi=" + plugin};
}

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "--ntasks=", &Request::mpi, "-n"},
    {"omp", "--cpus-per-task=", &Request::omp, "-c", {"SBATCH_CPUS_PER_GPU"}},
    {"nodes", "--nodes=", &Request::nodes, "-N"},
    {"mpi_per_node", "--ntasks-per-node=", tasks_on_a_node},
    {"mpi_per_node", "--mincpus=", cpus_on_a_node},
    {"gpus_per_node", "--gres=", gpus, "", {"SBATCH_GRES", "SBATCH_GPUS", "SBATCH_GPUS_PER_NODE"}},
    {"memory_per_node", "--mem=", memory, "", memory_variables, "mebibytes"},
    {"time", "--time=", time, "-t", {"SBATCH_TIMELIMIT"}, "minutes"},
    {"queue", "--partition=", &Request::queue, "-p", {"SBATCH_PARTITION"}},
    {"account", "--account=", &Request::account, "-A", {"SBATCH_ACCOUNT"}},
    {"jobname", "--job-name=", name, "-J", {"SBATCH_JOB_NAME"}},
    {"output", "--output=", output, "-o", {"SBATCH_OUTPUT"}},
    {"error", "--error=", error, "-e", {"SBATCH_ERROR"}},
    {"array", "--array=", array, "-a", {"SBATCH_ARRAY_INX"}},
    {"dependency", "--dependency=", dependencies, "-d"},
    {"dependency", "--clusters=", cluster, "-M", {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}},
    {"exclusive", "--exclusive", &Request::exclusive, "", {"SBATCH_EXCLUSIVE"}},

});

}  // namespace detail::slurm

namespace dialects {

[[nodiscard]] inline Dialect slurm() {
  Dialect dialect{.name = "slurm",
                  .submitter = "sbatch",
                  .pragma = "#SBATCH",
                  .options = {detail::slurm::options.begin(), detail::slurm::options.end()},
                  .resources = {{.name = "mpi_plugin",
                                 .format = Format::text,
                                 .description = "srun's --mpi, such as pmix or pmi2"}},
                  .body = detail::slurm::body,
                  .is_job_id = detail::slurm::is_job_id,
                  .takes_singleton = true,
                  .array_index = "SLURM_ARRAY_TASK_ID",
                  .launcher = "srun"};
  const auto& others = detail::slurm::other_options;
  dialect.options.insert(dialect.options.end(), others.begin(), others.end());
  return dialect;
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
