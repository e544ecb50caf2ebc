#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"

// How the tasks lie on nodes. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// The most that schedulers can hold of any count, seconds included.
inline constexpr std::int64_t largest_count = INT32_MAX;

inline std::int64_t read_count(const Value& value, std::int64_t least) {
  const auto count = value.is_text() ? parse_number(trim(value.text())) : value.find_quantity();
  if (!count || count->amount < least || count->amount > largest_count) {
    throw ValueError(cat({"expected ", least, " to ", largest_count, ", found ", excerpt(value.text())}));
  }
  return count->amount.ceil();
}

/// Nothing if the resource is absent or unset, or if it is 0 where that is the `least`.
inline std::optional<std::int64_t> count_of(Evaluation& values, std::string_view name,
                                            std::int64_t least = 1) {
  const auto index = values.table().find_built_in(name);
  if (!index || !values.value(*index).has_value()) return std::nullopt;
  const Value& value = values.value(*index);
  if (keeps_its_unit(values.formula(*index), value)) {
    throw resource_error(name, cat({"expected a count, found ", unit_description(value.quantity().unit)}));
  }
  const std::int64_t count = for_resource(name, [&] { return read_count(value, least); });
  return count == 0 ? std::nullopt : std::optional(count);
}

/// Whether the machine hides a resource, or writes it with a flag of its own.
inline bool is_left_to_site(const ResourceOptions& resource) {
  return !resource.flag.empty() || resource.hidden;
}

/// A count of GPUs. One that is left to the site may have a form that only the site knows, such as `a100:2`.
inline std::optional<std::int64_t> gpus_of(Evaluation& values, std::string_view name) {
  const auto index = values.table().find_built_in(name);
  if (!index || (is_left_to_site(values.table()[*index]) && !values.value(*index).is_number()))
    return std::nullopt;
  return count_of(values, name, 0);
}

inline void read_cores(Evaluation& values, Request& request) {
  request.omp = count_of(values, "omp").value_or(1);
  request.cores_per_task = count_of(values, "cores_per_task").value_or(request.omp);
  if (const auto index = values.table().find_built_in("cores_per_task")) {
    const Term* formula = values.formula(*index);
    request.asks_cores_per_task = formula != nullptr && formula->name != "omp";
  }
}

inline void check_tasks_fit(const Request& request, std::int64_t tasks) {
  if (request.cores_per_node && tasks * request.cores_per_task > *request.cores_per_node) {
    throw ValueError(cat({tasks, " task(s) of ",
                          request.asks_cores_per_task ? "cores_per_task=" : "omp=", request.cores_per_task,
                          " cores do not fit in cores_per_node=", *request.cores_per_node}));
  }
  if (request.gpus_per_node && request.gpus_per_task &&
      tasks * *request.gpus_per_task > *request.gpus_per_node) {
    throw ValueError(cat({tasks, " task(s) of gpus_per_task=", *request.gpus_per_task,
                          " do not fit in gpus_per_node=", *request.gpus_per_node}));
  }
}

/// The GPUs that a node has, as far as the machine's default or limit for them shows.
inline std::optional<std::int64_t> gpus_of_a_node(Evaluation& values) {
  const ResourceOptions& resource = values.table()[values.table().index_of("gpus_per_node")];
  for (const DynamicValue* formula : {&resource.default_value, &resource.max}) {
    const std::optional<Quantity> count = values.evaluate(*formula).find_quantity();
    if (count && count->amount >= 1 && count->amount <= largest_count) return count->amount.floor();
  }
  return std::nullopt;
}

/// How many tasks the cores and the GPUs of a node have room for, if either is known.
inline std::optional<std::int64_t> tasks_that_fit(Evaluation& values, const Request& request) {
  std::optional<std::int64_t> tasks;
  if (request.cores_per_node) tasks = *request.cores_per_node / request.cores_per_task;
  if (!request.gpus_per_task) return tasks;
  const std::optional<std::int64_t> gpus =
      request.gpus_per_node ? request.gpus_per_node : gpus_of_a_node(values);
  if (gpus >= request.gpus_per_task)
    tasks = std::min(tasks.value_or(largest_count), *gpus / *request.gpus_per_task);
  return tasks;
}

/// Sets `mpi_per_node`, once the tasks and nodes are known.
inline void spread_tasks(Request& request) {
  const std::int64_t nodes = *request.nodes;
  if (nodes > request.mpi) {
    throw ValueError(cat({"nodes=", nodes, " is more than mpi=", request.mpi, " tasks can use"}));
  }
  const std::int64_t fullest = divide_up(request.mpi, nodes);
  if (request.mpi_per_node && request.mpi_per_node != fullest && !request.fills_nodes()) {
    throw ValueError(cat({"mpi=", request.mpi, ", nodes=", nodes, " and mpi_per_node=", *request.mpi_per_node,
                          " contradict each other; give any two"}));
  }
  if (!request.mpi_per_node || nodes == 1) request.mpi_per_node = fullest;
  check_tasks_fit(request, *request.mpi_per_node);
}

/// A request that has only its layout. Any two of mpi, nodes and mpi_per_node give the third, and
/// what a node has room for stands in for a missing one.
inline Request solve_layout(Evaluation& values) {
  Request request;
  const std::optional<std::int64_t> mpi = count_of(values, "mpi");
  request.cores_per_node = count_of(values, "cores_per_node");
  read_cores(values, request);
  request.gpus_per_node = gpus_of(values, "gpus_per_node");
  request.gpus_per_task = gpus_of(values, "gpus_per_task");
  request.nodes = count_of(values, "nodes");
  request.mpi_per_node = count_of(values, "mpi_per_node");
  request.asks_nodes = request.nodes.has_value();
  request.asks_mpi_per_node = request.mpi_per_node.has_value();
  check_tasks_fit(request, 1);

  const std::optional<std::int64_t> fitting = tasks_that_fit(values, request);
  const std::int64_t capacity = request.mpi_per_node.value_or(fitting.value_or(1));
  request.mpi = mpi.value_or(request.nodes ? *request.nodes * capacity : request.mpi_per_node.value_or(1));
  if (request.mpi > largest_count / request.cores_per_task) {
    throw ValueError(cat({"the job asks for more than ", largest_count, " cores"}));
  }
  const bool knows_capacity = request.mpi_per_node || fitting || request.mpi == 1;
  if (!request.nodes && knows_capacity) request.nodes = divide_up(request.mpi, capacity);
  if (request.nodes) spread_tasks(request);
  return request;
}

}  // namespace jobmeta::inline v0_2::detail
