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

/// The memory of each node, rounded up, for a scheduler that has no way to ask for all of it.
inline std::optional<std::int64_t> mebibytes_per_node(const Request& request) {
  if (!request.memory_per_node) return std::nullopt;
  if (request.memory_per_node->count == 0) {
    throw Refusal("memory_per_node", "there is no way to ask for all of a node's memory");
  }
  return divide_up(request.memory_per_node->count, std::int64_t{limits::mebibyte});
}

/// For a resource that the scheduler can express only if the tasks on a node are known.
inline void require_layout(const Request& request, std::string_view resource) {
  if (!request.mpi_per_node) {
    throw Refusal(resource, "it needs the layout; set nodes, mpi_per_node or cores_per_node");
  }
}

/// The one value of a row; none if it is empty.
inline Option::Values unless_empty(std::string value) {
  return value.empty() ? Option::Values() : Option::Values{std::move(value)};
}

/// The time limit as `HH:MM:SS`.
inline Option::Values clock_time(const Request& request) {
  return unless_empty(request.time ? clock_text(request.time->count()) : "");
}

/// The value of a row that is always written, as its flag alone.
inline Option::Values always(const Request& /*request*/) { return {""}; }

}  // namespace jobmeta::inline v0_2::detail
