#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/dialects/option.hpp"
#include "jobmeta/script/request/request.hpp"

// What several dialects read from a Request in the same way. A fault is a Refusal.
namespace jobmeta::inline v0_2::detail {

inline std::int64_t mebibytes(std::int64_t bytes) { return divide_up(bytes, std::int64_t{limits::mebibyte}); }

/// The memory of each node, rounded up, for a scheduler that has no way to ask for all of it.
inline std::optional<std::int64_t> mebibytes_per_node(const Request& request) {
  if (!request.memory_per_node) return std::nullopt;
  if (request.memory_per_node->count == 0) {
    throw Refusal("memory_per_node", "there is no way to ask for all of a node's memory");
  }
  return mebibytes(request.memory_per_node->count);
}

/// For a resource that the scheduler can express only if the tasks on a node are known.
inline void require_layout(const Request& request, std::string_view resource) {
  if (!request.mpi_per_node) {
    throw Refusal(resource, "it needs the layout; set nodes, mpi_per_node or cores_per_node");
  }
}

/// The memory of a node that runs so many tasks, in whichever scope it was asked for.
inline std::optional<std::int64_t> mebibytes_for(const Request& request, std::int64_t tasks) {
  if (request.memory_per_core)
    return mebibytes(request.memory_per_core->count * request.cores_per_task * tasks);
  const std::optional<std::int64_t> of_node = mebibytes_per_node(request);
  if (of_node) require_layout(request, "memory_per_node");
  return of_node;
}

/// The same for its GPUs.
inline std::optional<std::int64_t> gpus_for(const Request& request, std::int64_t tasks) {
  if (request.asks_gpus_per_node) {
    require_layout(request, "gpus_per_node");
    return request.gpus_per_node;
  }
  if (request.asks_gpus_per_task) return *request.gpus_per_task * tasks;
  return std::nullopt;
}

/// The sum of such an amount over the job's nodes.
inline std::optional<std::int64_t> in_all(const Request& request,
                                          std::optional<std::int64_t> (*amount)(const Request&,
                                                                                std::int64_t)) {
  Rational sum;
  for (const auto [nodes, tasks] : request.node_groups()) {
    const std::optional<std::int64_t> each = amount(request, tasks);
    if (!each) return std::nullopt;
    sum = sum + Rational(*each) * nodes;
  }
  return sum.ceil();
}

}  // namespace jobmeta::inline v0_2::detail
