#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"

// GPUs and memory can each be asked for in two scopes. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

struct Scopes {
  std::string_view wide;
  std::string_view narrow;
};

inline constexpr Scopes gpu_scopes{"gpus_per_node", "gpus_per_task"};
inline constexpr Scopes memory_scopes{"memory_per_node", "memory_per_core"};

/// A caller's amount in one scope takes the place of the machine's default in the other.
inline void drop_rival_defaults(Evaluation& values) {
  for (const Scopes& scopes : {gpu_scopes, memory_scopes}) {
    const std::optional<std::size_t> wide = values.table().find_built_in(scopes.wide);
    const std::optional<std::size_t> narrow = values.table().find_built_in(scopes.narrow);
    if (!wide || !narrow) continue;
    if (values.is_given(*narrow)) values.drop_default(*wide);
    if (values.is_given(*wide)) values.drop_default(*narrow);
  }
}

inline bool is_for_dialect(const ResourceTable& table, std::string_view name) {
  return !is_left_to_site(table[table.index_of(name)]);
}

/// Lets formulas, limits and flags see an amount that `other` converts to. Returns whether the site writes
/// that with a flag, so that the dialect need not write `other`.
inline bool offer_converted(Evaluation& values, std::string_view name, const Value& amount,
                            std::string_view other) {
  const std::optional<std::size_t> index = values.table().find_built_in(name);
  if (!index || values.value(*index).has_value()) return false;
  values.set_fallback(*index, amount);
  const ResourceOptions& resource = values.table()[*index];
  if (resource.flag.empty() || resource.hidden) return false;
  if (amount.has_value() || !is_for_dialect(values.table(), other)) return true;
  throw resource_error(other, cat({"this machine takes ", name, ", which does not follow from it here; set ",
                                   name, ", or a layout that it divides into"}));
}

/// Completes the counts of GPUs in a request that has its layout.
inline void solve_gpus(Evaluation& values, Request& request) {
  std::optional<std::int64_t>& per_node = request.gpus_per_node;
  std::optional<std::int64_t>& per_task = request.gpus_per_task;
  request.asks_gpus_per_node = per_node && is_for_dialect(values.table(), gpu_scopes.wide);
  request.asks_gpus_per_task = per_task && is_for_dialect(values.table(), gpu_scopes.narrow);
  if (per_node && per_task) {
    const bool are_given = values.is_given(values.table().index_of(gpu_scopes.wide));
    const bool is_fixed = request.asks_mpi_per_node || request.asks_nodes;
    if (are_given && is_fixed && *per_task * *request.mpi_per_node != *per_node) {
      throw ValueError(
          cat({"gpus_per_node=", *per_node, ", gpus_per_task=", *per_task, " and ", *request.mpi_per_node,
               " task(s) on a node contradict each other; give any two"}));
    }
  } else if (per_task) {
    values.check_max(values.table().index_of(gpu_scopes.wide), *per_task);
    if (request.mpi_per_node) per_node = *per_task * *request.mpi_per_node;
    if (offer_converted(values, gpu_scopes.wide, per_node, gpu_scopes.narrow))
      request.asks_gpus_per_task = false;
  } else if (per_node) {
    if (request.is_even() && *per_node % *request.mpi_per_node == 0)
      per_task = *per_node / *request.mpi_per_node;
    if (offer_converted(values, gpu_scopes.narrow, per_task, gpu_scopes.wide))
      request.asks_gpus_per_node = false;
  }
}

/// Nothing if it is absent or unset, or has a form that only the site knows.
inline std::optional<Bytes> memory_of(Evaluation& values, std::string_view name) {
  const std::optional<std::size_t> index = values.table().find_built_in(name);
  if (!index || !values.value(*index).has_value()) return std::nullopt;
  const ResourceOptions& resource = values.table()[*index];
  if (is_left_to_site(resource) && resource.format != Format::size) return std::nullopt;
  return for_resource(name, [&] { return Bytes{read_size(values.value(*index)).amount.ceil()}; });
}

/// Sets the memory that the dialect is to write, in a request that has its layout.
inline void solve_memory(Evaluation& values, Request& request) {
  const std::optional<Bytes> per_node = memory_of(values, memory_scopes.wide);
  const std::optional<Bytes> per_core = memory_of(values, memory_scopes.narrow);
  if (per_core && per_core->count == 0) throw resource_error(memory_scopes.narrow, "expected more than 0");
  if (per_node && per_core && values.is_given(values.table().index_of(memory_scopes.wide))) {
    throw resource_error(memory_scopes.narrow, "give either this or memory_per_node");
  }
  const std::int64_t cores = request.mpi_per_node.value_or(0) * request.cores_per_task;
  if (per_node) {
    constexpr auto mebibyte = static_cast<std::int64_t>(limits::mebibyte);
    Value each;
    if (cores > 0 && per_node->count > 0)
      each = Bytes{divide_up(divide_up(per_node->count, mebibyte), cores) * mebibyte};
    if (offer_converted(values, memory_scopes.narrow, each, memory_scopes.wide)) return;
    if (is_for_dialect(values.table(), memory_scopes.wide)) request.memory_per_node = per_node;
  } else if (per_core) {
    // This throws if the job's memory overflows, so that no dialect has to check its part.
    const Rational in_all = Rational(per_core->count) * request.mpi * request.cores_per_task;
    const Bytes of_task{(in_all / request.mpi).ceil()};
    values.check_max(values.table().index_of(memory_scopes.wide), of_task);
    const Value of_node = cores > 0 ? Value(Bytes{of_task.count * *request.mpi_per_node}) : Value();
    if (offer_converted(values, memory_scopes.wide, of_node, memory_scopes.narrow)) return;
    if (is_for_dialect(values.table(), memory_scopes.narrow)) request.memory_per_core = per_core;
  }
}

}  // namespace jobmeta::inline v0_2::detail
