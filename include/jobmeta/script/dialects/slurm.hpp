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
#include "jobmeta/script/dialects/detail/row_values.hpp"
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
  return {cat({*request.mpi_per_node * request.cores_per_task})};
}

inline std::string gpu_type(const Request& request) {
  require_gpu_count(request);
  return request.gpu_type ? directive_part("gpu_type", *request.gpu_type) + ':' : "";
}

inline Option::Values gpus_on_a_node(const Request& request) {
  if (!request.asks_gpus_per_node) return {};
  return {cat({"gpu:", gpu_type(request), *request.gpus_per_node})};
}

inline Option::Values gpus_of_a_task(const Request& request) {
  if (!request.asks_gpus_per_task) return {};
  return {cat({gpu_type(request), *request.gpus_per_task})};
}

inline Option::Values memory_of_a_core(const Request& request) {
  if (!request.memory_per_core) return {};
  return {cat({mebibytes(request.memory_per_core->count), "M"})};
}

inline Option::Values mail_events(const Request& request) {
  return unless_empty(request.mail_on ? request.mail_on->text("BEGIN", "END", "FAIL", ",") : "");
}

/// The signal goes to the script alone, which passes it on.
inline Option::Values warning(const Request& request) {
  constexpr std::int64_t longest = 65535;
  if (!request.warning) return {};
  if (request.warning->count() > longest) throw Refusal("warning", "it is over 65535 seconds");
  return {cat({"B:USR1@", request.warning->count()})};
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

/// A job inherits the variables of the one that submitted it, and srun takes them for options.
inline constexpr std::string_view launch_setup = R"(export SLURM_EXPORT_ENV=ALL
[ -z "${SLURM_MEM_PER_CPU-}" ] || [ -z "${SLURM_MEM_PER_NODE-}" ] || unset SLURM_MEM_PER_CPU SLURM_MEM_PER_NODE
[ -z "${SLURM_CPU_BIND_TYPE-}" ] || unset SLURM_CPU_BIND
)";

/// A command on the job's own tasks, and nothing but that.
inline std::string on_all_tasks(const Request& request, std::string_view command) {
  return cat({"srun --ntasks=", request.mpi, " --cpus-per-task=", request.cores_per_task, " ", command,
              " </dev/null"});
}

/// With --mem and no layout, 22.05 may grant CPUs that do not add up to whole tasks.
inline std::string room_check(const Request& request) {
  if (!request.memory_per_node || request.nodes || request.cores_per_task == 1 ||
      request.leaves_cores_to_site() || request.is_left_to_site("mpi"))
    return "";
  return on_all_tasks(request, "true") +
         " ||\n  { echo 'Slurm gave this job too few CPUs, as some releases do for memory_per_node without a "
         "layout;"
         " set cores_per_node, nodes or memory_per_core' >&2; exit 1; }\n";
}

inline ScriptBody body(const Request& request) {
  require_gpu_count(request);
  ScriptBody parts{.hosts = {.lister = on_all_tasks(request, "printenv SLURMD_NODENAME") + " | sort",
                             .are_known_to_mpi = !request.nodes || request.is_even()},
                   .sends_warning = true};
  if (const std::optional<DialectValue> chosen = request.dialect_value("mpi_plugin")) {
    const std::string plugin = shell_quote(chosen->text);
    parts.setup = cat({"export SLURM_MPI_TYPE=", plugin, "\n"});  // For any srun in the extra text.
    parts.launcher_options = "--mpi=" + plugin;
  }
  if (request.steps.empty()) return parts;

  if (request.has_parts()) {
    parts.setup += "unset SLURM_NTASKS_PER_NODE SLURM_GPUS_PER_NODE\n";
    // An mpirun starts its helpers with srun, which would wait for those of another step.
    if (request.launcher && request.launcher->kind != "srun") parts.setup += "export SLURM_OVERLAP=1\n";
  } else if (!request.is_even() && !request.is_left_to_site("mpi_per_node")) {
    parts.setup += "unset SLURM_NTASKS_PER_NODE\n";
  }
  parts.setup += room_check(request);
  return parts;
}

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "--ntasks=", &Request::mpi, "-n"},
    {"cores_per_task", "--cpus-per-task=", &Request::cores_per_task, "-c", {"SBATCH_CPUS_PER_GPU"}},
    {"omp"},
    {"nodes", "--nodes=", &Request::nodes, "-N"},
    {"mpi_per_node", "--ntasks-per-node=", tasks_on_a_node},
    {"mpi_per_node", "--mincpus=", cpus_on_a_node},
    {"gpus_per_node", "--gres=", gpus_on_a_node, "", {"SBATCH_GRES", "SBATCH_GPUS", "SBATCH_GPUS_PER_NODE"}},
    {"gpus_per_task", "--gpus-per-task=", gpus_of_a_task, "", {"SBATCH_GPUS_PER_TASK", "SBATCH_GPUS"}},
    {"gpu_type"},
    {"memory_per_node", "--mem=", memory, "", memory_variables, "mebibytes"},
    {"memory_per_core", "--mem-per-cpu=", memory_of_a_core, "", memory_variables, "mebibytes"},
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
    {"qos", "--qos=", &Request::qos, "-q", {"SBATCH_QOS"}},
    {"constraint", "--constraint=", &Request::constraint, "-C", {"SBATCH_CONSTRAINT"}},
    {"reservation", "--reservation=", &Request::reservation, "", {"SBATCH_RESERVATION"}},
    {"mail", "--mail-user=", &Request::mail},
    {"mail_on", "--mail-type=", mail_events},
    {"requeue", "--requeue", if_requeued, "", {"SBATCH_NO_REQUEUE"}},
    {"requeue", "--no-requeue", unless_requeued, "", {"SBATCH_REQUEUE"}},
    {"warning", "--signal=", warning, "", {"SBATCH_SIGNAL"}},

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
                  .launcher = "srun",
                  .launch_setup = std::string(detail::slurm::launch_setup),
                  .hydra_bootstrap = "slurm"};
  const auto& others = detail::slurm::other_options;
  dialect.options.insert(dialect.options.end(), others.begin(), others.end());
  return dialect;
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
