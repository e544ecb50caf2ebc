#pragma once

#include <cstdint>

#include "jobmeta/dragon/ranges.hpp"

// Memory pool IDs. An argument outside its range is a ValueError; predicates always answer.
namespace jobmeta::inline v0_2::dragon {

/// The pool of a node's runtime services.
constexpr Muid infrastructure_pool_muid_from_index(detail::Integer auto index) {
  return ranges::infrastructure_pool.of_node(index);
}

/// The pool of a node's log messages.
constexpr Muid logging_pool_muid_from_index(detail::Integer auto index) {
  return ranges::logging_pool.of_node(index);
}

/// The pool that a node's user processes get unless they name one.
constexpr Muid default_pool_muid_from_index(detail::Integer auto index) {
  return ranges::default_pool.of_node(index);
}

/// The first of the RANGE_LS_MUIDS_PER_NODE pools that a node's local services manage.
constexpr Muid local_pool_first_muid(detail::Integer auto index) { return ranges::local_pool.of_node(index); }

/// The overlay network's pool on a host.
constexpr Muid be_pool_muid_from_hostid(detail::Integer auto host_id) {
  return ranges::be_pool.wrapped(detail::checked("host ID", host_id));
}

/// Whether the runtime, not a user, creates this pool.
constexpr bool is_pre_defined_pool(Muid muid) { return !ranges::user_pool.contains(muid); }

constexpr bool is_default_pool(Muid muid) { return ranges::default_pool.contains(muid); }

/// The inverse of default_pool_muid_from_index().
constexpr std::uint64_t index_from_default_pool_muid(Muid muid) {
  return ranges::default_pool.offset_of(muid);
}

/// The inverse of infrastructure_pool_muid_from_index().
/// Like Dragon, it takes any MUID below the default pools.
constexpr std::uint64_t index_from_infrastructure_pool_muid(Muid muid) {
  return detail::checked(ranges::infrastructure_pool.name, muid.value, 0, FIRST_DEFAULT_MUID.value - 1);
}

}  // namespace jobmeta::inline v0_2::dragon
