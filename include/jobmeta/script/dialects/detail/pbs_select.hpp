#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/formula/detail/boolean_text.hpp"

// How PBS Pro is asked for nodes: in the chunks of `select`, or by amounts for the whole job.
namespace jobmeta::inline v0_2::detail::pbspro {

inline bool has_select(const Request& request) {
  const std::optional<DialectValue> wanted = request.dialect_value("select");
  return !request.is_left_to_site("nodes") && !request.is_left_to_site("select") &&
         (!wanted || parse_boolean(wanted->text));
}

/// The CPUs of a node that runs so many tasks, unless the site leaves them out.
inline std::optional<std::int64_t> cpus_for(const Request& request, std::int64_t tasks) {
  if (request.is_left_to_site("ncpus") || request.is_left_to_site("cores_per_task")) return std::nullopt;
  const std::int64_t needed = tasks * request.cores_per_task;
  const std::optional<DialectValue> wanted = request.dialect_value("ncpus");
  if (!wanted) return needed;
  if (equal_ignoring_case(wanted->text, "none")) return std::nullopt;
  require_layout(request, "ncpus");
  const std::optional<std::int64_t> cpus = parse_integer<std::int32_t>(wanted->text);
  if (!cpus || *cpus < needed)
    throw Refusal("ncpus", cat({"expected none, or at least the ", needed, " cores of a node's tasks"}));
  return cpus;
}

/// Whether the node file has a line for each task.
inline bool states_tasks(const Request& request) {
  return has_select(request) && !request.is_left_to_site("mpi_per_node");
}

inline std::string chunk_additions(const Request& request) {
  std::string text;
  if (request.gpu_type) text += ":gpu_type=" + directive_part("gpu_type", *request.gpu_type);
  if (request.constraint) {
    const std::string constraint = directive_part("constraint", *request.constraint, "_-.=:,");
    for (const std::string_view part : split(constraint, ":,")) {
      if (!contains(part, '='))
        throw Refusal("constraint", "expected a resource of the nodes with its value, such as model=rome");
      append(text, {":", part});
    }
  }
  return text + additions_text(request, "=true");
}

inline Option::Values select(const Request& request) {
  pbs::require_own_nodes(request, "nodes");
  if (!has_select(request)) {
    if (request.additions.empty() && !request.gpu_type && !request.constraint) return {};
    const std::string resource = request.gpu_type     ? "gpu_type"
                                 : request.constraint ? "constraint"
                                                      : request.additions.front().resource;
    throw Refusal(resource, "it belongs in a chunk, and this machine writes no select; give it another flag");
  }
  if (!states_tasks(request)) require_layout(request, "mpi");
  std::string chunks;
  for (const auto [nodes, tasks] : request.node_groups()) {
    append_item(chunks, "+", nodes);
    if (const auto cpus = cpus_for(request, tasks)) append(chunks, {":ncpus=", *cpus});
    if (states_tasks(request)) append(chunks, {":mpiprocs=", tasks});
    if (!request.is_left_to_site("omp")) append(chunks, {":ompthreads=", request.omp});
    if (const auto gpus = gpus_for(request, tasks)) append(chunks, {":ngpus=", *gpus});
    if (const auto memory = mebibytes_for(request, tasks)) append(chunks, {":mem=", *memory, "mb"});
    chunks += chunk_additions(request);
  }
  return {chunks};
}

/// Chunks are not hosts unless they are scattered.
inline Option::Values place(const Request& request) {
  if (!has_select(request)) {
    if (request.exclusive) throw Refusal("exclusive", "it needs a select, which this machine does not write");
    return {};
  }
  return {cat({request.nodes ? "scatter" : "free", request.exclusive ? ":exclhost" : ""})};
}

/// A site that counts the nodes with a flag of its own has no use for this.
inline Option::Values job_cpus(const Request& request) {
  if (has_select(request) || request.is_left_to_site("nodes")) return {};
  return count_value(in_all(request, cpus_for));
}

inline Option::Values job_gpus(const Request& request) {
  return has_select(request) ? Option::Values() : count_value(in_all(request, gpus_for));
}

inline Option::Values job_memory(const Request& request) {
  return has_select(request) ? Option::Values() : count_value(in_all(request, mebibytes_for), "mb");
}

}  // namespace jobmeta::inline v0_2::detail::pbspro
