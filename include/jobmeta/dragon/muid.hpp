#pragma once

#include "jobmeta/core/language.hpp"

#include <cstdint>

#include "jobmeta/dragon/detail/checked.hpp"
#include "jobmeta/dragon/ranges.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

// Memory pool IDs. An argument outside its range is a ValueError; predicates always answer.
namespace jobmeta::inline v0_2::dragon {

/// The pool of a node's runtime services.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Muid infrastructure_pool_muid_from_index(Integer auto index) {
  return detail::copy_of<ranges::infrastructure_pool>().of_node(index);
}

/// The pool of a node's log messages.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Muid logging_pool_muid_from_index(Integer auto index) {
  return detail::copy_of<ranges::logging_pool>().of_node(index);
}

/// The pool that a node's user processes get unless they name one.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Muid default_pool_muid_from_index(Integer auto index) {
  return detail::copy_of<ranges::default_pool>().of_node(index);
}

/// The first of the RANGE_LS_MUIDS_PER_NODE pools that a node's local services manage.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Muid local_pool_first_muid(Integer auto index) {
  return detail::copy_of<ranges::local_pool>().of_node(index);
}

/// The overlay network's pool on a host.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Muid be_pool_muid_from_hostid(Integer auto host_id) {
  return detail::copy_of<ranges::be_pool>().wrapped(detail::checked("host ID", host_id));
}

/// Whether the runtime, not a user, creates this pool.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool is_pre_defined_pool(Muid muid) {
  return !detail::copy_of<ranges::user_pool>().contains(muid);
}

[[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool is_default_pool(Muid muid) {
  return detail::copy_of<ranges::default_pool>().contains(muid);
}

/// The inverse of default_pool_muid_from_index().
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t index_from_default_pool_muid(Muid muid) {
  return detail::copy_of<ranges::default_pool>().offset_of(muid);
}

/// The inverse of infrastructure_pool_muid_from_index().
/// Like Dragon, it takes any MUID below the default pools.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t index_from_infrastructure_pool_muid(Muid muid) {
  return detail::checked(detail::copy_of<ranges::infrastructure_pool>().name, muid.value, 0,
                         FIRST_DEFAULT_MUID.value - 1);
}

}  // namespace jobmeta::inline v0_2::dragon

#undef JOBMETA_HOST_DEVICE
