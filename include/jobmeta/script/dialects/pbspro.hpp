#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/dialects/detail/pbs_select.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::pbspro {

/// An array needs two elements, so one alone runs as a plain job.
inline bool has_one_element(const JobArray& array) { return array.ranges[0].first == array.ranges[0].last; }

inline Option::Values array(const Request& request) {
  if (!request.array) return {};
  if (request.array->ranges.size() > 1)
    throw Refusal("array", "it takes one range; submit a job for each of a list");
  if (has_one_element(*request.array)) return {};
  return {request.array->indices() + request.array->limit_suffix()};
}

inline Option::Values name(const Request& request) {
  constexpr std::size_t longest = 230;
  if (!request.jobname) return {};
  if (request.jobname->size() > longest || !is_alphanumeric_or(*request.jobname, "-_+.")) {
    throw Refusal("jobname", "a name has up to 230 letters, digits and - _ + .");
  }
  return {*request.jobname};
}

/// A reservation is a queue.
inline Option::Values reservation(const Request& request) {
  if (!request.reservation) return {};
  if (request.queue) throw Refusal("reservation", "a reservation is a queue, so the job cannot have another");
  return {pbs::quote(*request.reservation)};
}

inline Option::Values dependencies(const Request& request) {
  std::string conditions;
  for (const Dependency& dependency : request.dependencies) append_item(conditions, ",", dependency.text());
  return unless_empty(conditions);
}

inline ScriptBody body(const Request& request) {
  std::string setup;
  if (request.array && has_one_element(*request.array)) {
    setup = cat({"export PBS_ARRAY_INDEX=", request.array->indices(), "\n"});
  }
  return {.setup = cat({setup, pbs::enter_directory}),
          .hosts = states_tasks(request) ? TaskHosts{.file = std::string(pbs::node_file)}
                                         : pbs::hosts_by_layout(request)};
}

inline constexpr auto options = std::to_array<Option>({
    {"", "-l select=", select},
    {"mpi"},
    {"omp"},
    {"nodes"},
    {"mpi_per_node"},

    {"cores_per_task"},
    {"gpus_per_node"},
    {"gpus_per_task"},
    {"gpu_type"},
    {"memory_per_node"},
    {"memory_per_core"},
    {"constraint"},
    {"", "-l ncpus=", job_cpus},
    {"", "-l ngpus=", job_gpus},
    {"", "-l mem=", job_memory},
    {"", "-l place=", place},
    {"exclusive"},
    {"array", "-J ", array},
    {"time", "-l walltime=", clock_time},
    {"queue", "-q ", &Request::queue},
    {"account", "-A ", &Request::account},
    {"jobname", "-N ", name},
    {"output", "-o ", pbs::output<pbs::check_path>},
    {"error", "-e ", pbs::error<pbs::check_path>},
    {.resource = "error", .flag = "-j ", .value = pbs::joined_streams, .adds_up = true},
    {"dependency", "-W depend=", dependencies},
    {"qos", "", up_to_site},
    {"reservation", "-q ", reservation},
    {"mail_on", "-m ", mail_letters},
});

}  // namespace detail::pbspro

namespace dialects {

/// PBS Pro and OpenPBS.
[[nodiscard]] inline Dialect pbspro() {
  const auto& options = detail::pbspro::options;
  Dialect dialect = detail::pbs::dialect("pbspro", {options.begin(), options.end()}, detail::pbspro::body,
                                         "PBS_ARRAY_INDEX");
  dialect.resources = {{.name = "ncpus",
                        .format = Format::text,
                        .description = "CPUs of a node, if not those of its tasks; or none"},
                       {.name = "select",
                        .format = Format::boolean,
                        .description = "if false, amounts are asked for the whole job"}};
  return dialect;
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
