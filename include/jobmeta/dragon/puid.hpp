#pragma once

#include "jobmeta/core/language.hpp"

#include <cstdint>

#include "jobmeta/dragon/detail/checked.hpp"
#include "jobmeta/dragon/ranges.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

// Process IDs. An argument outside its range is a ValueError; predicates always answer.
namespace jobmeta::inline v0_2::dragon {

/// The transport agent of a node.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Puid transport_puid_from_index(Integer auto index) {
  return detail::copy_of<ranges::transport_process>().of_node(index);
}

/// False for FIRST_PUID, the first user process, where Dragon's own answer is true.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool is_transport_puid(Puid puid) {
  return detail::copy_of<ranges::transport_process>().contains(puid);
}

/// The PUIDs that a node gives to processes which attach from outside.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Bounds<Puid> external_puid_bounds(Integer auto node_index) {
  const Puid first = detail::copy_of<ranges::external_process>().of_node(node_index);
  return {first, Puid{first.value + EXTERNAL_PUID_BLOCK_SIZE}};
}

[[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool is_external_puid(Puid puid) {
  return detail::copy_of<ranges::external_process>().contains(puid);
}

/// The inverse of external_puid_bounds().
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t external_puid_node_index(Puid puid) {
  return detail::copy_of<ranges::external_process>().offset_of(puid) / EXTERNAL_PUID_BLOCK_SIZE;
}

/// `block_size`, if it is positive and a block for each of MAX_NODES nodes fits in 64 bits.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t validate_external_puid_block_size(
    Integer auto block_size) {
  constexpr std::uint64_t room = UINT64_MAX - BASE_EXTERNAL_PUID.value + 1;
  return detail::checked("external PUID block size", block_size, 1, room / MAX_NODES);
}

}  // namespace jobmeta::inline v0_2::dragon

#undef JOBMETA_HOST_DEVICE
