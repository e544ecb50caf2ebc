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

/// Nothing if the resource is absent or unset.
inline std::optional<std::int64_t> count_of(Evaluation& values, std::string_view name) {
  const auto index = values.table().find(name);
  if (!index || !values.value(*index).has_value()) return std::nullopt;
  const Value& value = values.value(*index);
  if (keeps_its_unit(values.formula(*index), value)) {
    throw resource_error(name, cat({"expected a count, found ", unit_description(value.quantity().unit)}));
  }
  return for_resource(name, [&] { return read_count(value, 1); });
}

inline void check_tasks_fit(const Request& request, std::int64_t tasks) {
  if (request.cores_per_node && tasks * request.omp > *request.cores_per_node) {
    throw ValueError(cat({tasks, " task(s) of omp=", request.omp,
                          " cores do not fit in cores_per_node=", *request.cores_per_node}));
  }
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
/// cores_per_node stands in for a missing one.
inline Request solve_layout(Evaluation& values) {
  Request request;
  const std::optional<std::int64_t> mpi = count_of(values, "mpi");
  request.cores_per_node = count_of(values, "cores_per_node");
  request.omp = count_of(values, "omp").value_or(1);
  request.nodes = count_of(values, "nodes");
  request.mpi_per_node = count_of(values, "mpi_per_node");
  request.asks_nodes = request.nodes.has_value();
  request.asks_mpi_per_node = request.mpi_per_node.has_value();
  check_tasks_fit(request, 1);

  const std::int64_t fitting = request.cores_per_node ? *request.cores_per_node / request.omp : 1;
  const std::int64_t capacity = request.mpi_per_node.value_or(fitting);
  request.mpi = mpi.value_or(request.nodes ? *request.nodes * capacity : request.mpi_per_node.value_or(1));
  if (request.mpi > largest_count / request.omp) {
    throw ValueError(cat({"the job asks for more than ", largest_count, " cores"}));
  }
  const bool knows_capacity = request.mpi_per_node || request.cores_per_node || request.mpi == 1;
  if (!request.nodes && knows_capacity) request.nodes = divide_up(request.mpi, capacity);
  if (request.nodes) spread_tasks(request);
  return request;
}

}  // namespace jobmeta::inline v0_2::detail
