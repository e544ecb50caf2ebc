#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::pbspro {

inline Option::Values select(const Request& request) {
  pbs::keep_layout_whole(request);
  std::string of_each_node;
  if (request.gpus_per_node) {
    require_layout(request, "gpus_per_node");
    append(of_each_node, {":ngpus=", *request.gpus_per_node});
  }
  if (const auto mebibytes = mebibytes_per_node(request)) {
    require_layout(request, "memory_per_node");
    append(of_each_node, {":mem=", *mebibytes, "mb"});
  }
  std::string chunks;
  for (const auto [nodes, tasks] : request.node_groups()) {
    append_item(chunks, "+",
                cat({nodes, ":ncpus=", tasks * request.omp, ":mpiprocs=", tasks, ":ompthreads=", request.omp,
                     of_each_node}));
  }
  return {chunks};
}

/// Chunks are not hosts unless they are scattered.
inline Option::Values place(const Request& request) {
  return {cat({request.nodes ? "scatter" : "free", request.exclusive ? ":exclhost" : ""})};
}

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

inline Option::Values output(const Request& request) { return pbs::path("output", request.output, "\t"); }
inline Option::Values error(const Request& request) { return pbs::path("error", request.error, "\t"); }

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
  return {.setup = cat({setup, pbs::enter_directory})};
}

inline constexpr auto options = std::to_array<Option>({
    {"", "-l select=", select},
    {"mpi"},
    {"omp"},
    {"nodes"},
    {"mpi_per_node"},

    {"gpus_per_node"},
    {"memory_per_node"},
    {"", "-l place=", place},
    {"exclusive"},
    {"array", "-J ", array},
    {"time", "-l walltime=", clock_time},
    {"queue", "-q ", &Request::queue},
    {"account", "-A ", &Request::account},
    {"jobname", "-N ", name},
    {"output", "-o ", output},
    {"error", "-e ", error},
    {"dependency", "-W depend=", dependencies},
    {"", "-S ", pbs::shell},
});

}  // namespace detail::pbspro

namespace dialects {

/// PBS Pro and OpenPBS.
[[nodiscard]] inline Dialect pbspro() {
  const auto& options = detail::pbspro::options;
  return detail::pbs::dialect("pbspro", {options.begin(), options.end()}, detail::pbspro::body,
                              "PBS_ARRAY_INDEX");
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
