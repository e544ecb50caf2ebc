#pragma once

#include "jobmeta/core/language.hpp"

#include <cstdint>

#include "jobmeta/dragon/detail/checked.hpp"
#include "jobmeta/dragon/ranges.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

// Channel IDs. An argument outside its range is a ValueError.
namespace jobmeta::inline v0_2::dragon {

/// The input channel of a node's launcher back end.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid launcher_cuid_from_index(Integer auto index) {
  return detail::copy_of<ranges::launcher_channel>().of_node(index);
}

/// The input channel of a node's transport agent.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid transport_cuid_from_index(Integer auto index) {
  return detail::copy_of<ranges::transport_channel>().of_node(index);
}

/// The input channel of a node's local services.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid localservices_cuid_from_index(Integer auto index) {
  return detail::copy_of<ranges::localservices_channel>().of_node(index);
}

/// The inverse of localservices_cuid_from_index().
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t index_from_localservices_cuid(Cuid cuid) {
  return detail::checked("node index", detail::copy_of<ranges::localservices_channel>().offset_of(cuid), 0,
                         MAX_NODES - 1);
}

/// The channels that the processes of a node create locally. Indices from 2^23 - 1 on have no room.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Bounds<Cuid> process_local_cuid_bounds(Integer auto index) {
  constexpr Range<Cuid> range = ranges::process_local_channel;
  const Cuid first = range.of_node(index);
  return {first, Cuid{first.value + range.per_node}};
}

/// The first of a node's `num_gw_channels` consecutive gateway channels.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid gw_cuid_from_index(Integer auto index,
                                                                    Integer auto num_gw_channels) {
  Range<Cuid> range = detail::copy_of<ranges::gateway_channel>();
  range.per_node = detail::checked("number of gateway channels", num_gw_channels, 1, range.size);
  return range.of_node(index);
}

/// The overlay network's gateway channel on a host.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid be_gw_cuid_from_hostid(Integer auto host_id) {
  return detail::copy_of<ranges::be_gateway_channel>().wrapped(detail::checked("host ID", host_id));
}

/// The channel on which a host's back end hears from the front end.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid be_fe_cuid_from_hostid(Integer auto host_id) {
  return detail::copy_of<ranges::be_fe_channel>().wrapped(detail::checked("host ID", host_id));
}

/// The inbound channel between a host's back end and its transport agent.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid be_local_cuid_in_from_hostid(Integer auto host_id) {
  return detail::copy_of<ranges::be_local_channel>().wrapped(detail::checked("host ID", host_id));
}

/// The outbound one, which is also the inbound channel of `host_id` + 1.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid be_local_cuid_out_from_hostid(Integer auto host_id) {
  return detail::copy_of<ranges::be_local_channel>().wrapped(detail::checked("host ID", host_id) + 1);
}

/// The channel that hands launch data to the PMI process with local rank `lrank`.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid pmod_launch_cuid_from_jobinfo(Integer auto host_id,
                                                                               Integer auto job_id,
                                                                               Integer auto lrank) {
  return detail::copy_of<ranges::pmod_channel>().wrapped((detail::checked("job ID", job_id) << 20) +
                                                         (detail::checked("host ID", host_id) << 14) +
                                                         detail::checked("local rank", lrank) + 1);
}

/// The reply channel of an operating-system process while it attaches.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr Cuid attach_temp_cuid_from_pid(Integer auto pid) {
  return Cuid{BASE_ATTACH_TEMP_CUID.value + detail::checked("pid", pid) % RANGE_ATTACH_TEMP_CUID};
}

}  // namespace jobmeta::inline v0_2::dragon

#undef JOBMETA_HOST_DEVICE
