#pragma once

#include "jobmeta/dragon/boot_id.hpp"
#include "jobmeta/dragon/cuid.hpp"
#include "jobmeta/dragon/muid.hpp"
#include "jobmeta/dragon/puid.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

namespace jobmeta::inline v0_2::dragon {

/// The IDs that follow from a node's index.
struct NodeIds {
  Puid transport_puid;
  Bounds<Puid> external_puids;
  Cuid launcher_cuid;
  Cuid transport_cuid;
  Cuid localservices_cuid;
  Cuid first_gw_cuid;
  Muid infrastructure_pool_muid;
  Muid logging_pool_muid;
  Muid default_pool_muid;
  Muid local_pool_first_muid;

  /// Calls `visit(name, id)` for each.
  template <class Visit>
  constexpr void for_each(const Visit& visit) const {
    visit("transport_puid", transport_puid);
    visit("first_external_puid", external_puids.first);
    visit("launcher_cuid", launcher_cuid);
    visit("transport_cuid", transport_cuid);
    visit("localservices_cuid", localservices_cuid);
    visit("first_gw_cuid", first_gw_cuid);
    visit("infrastructure_pool_muid", infrastructure_pool_muid);
    visit("logging_pool_muid", logging_pool_muid);
    visit("default_pool_muid", default_pool_muid);
    visit("local_pool_first_muid", local_pool_first_muid);
  }

  constexpr bool operator==(const NodeIds&) const = default;
};

/// All of them in one call. Throws ValueError for an index outside [0, MAX_NODES).
template <Integer Count = int>
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr NodeIds node_ids(Integer auto index, Count num_gw_channels = 1) {
  return {transport_puid_from_index(index),
          external_puid_bounds(index),
          launcher_cuid_from_index(index),
          transport_cuid_from_index(index),
          localservices_cuid_from_index(index),
          gw_cuid_from_index(index, num_gw_channels),
          infrastructure_pool_muid_from_index(index),
          logging_pool_muid_from_index(index),
          default_pool_muid_from_index(index),
          local_pool_first_muid(index)};
}

/// The IDs that follow from a host ID.
struct HostIds {
  Cuid be_gw_cuid;
  Cuid be_fe_cuid;
  Cuid be_local_cuid_in;
  Cuid be_local_cuid_out;
  Muid be_pool_muid;

  /// Calls `visit(name, id)` for each.
  template <class Visit>
  constexpr void for_each(const Visit& visit) const {
    visit("be_gw_cuid", be_gw_cuid);
    visit("be_fe_cuid", be_fe_cuid);
    visit("be_local_cuid_in", be_local_cuid_in);
    visit("be_local_cuid_out", be_local_cuid_out);
    visit("be_pool_muid", be_pool_muid);
  }

  constexpr bool operator==(const HostIds&) const = default;
};

/// All of them in one call. Throws ValueError for a negative host ID.
[[nodiscard]] JOBMETA_HOST_DEVICE constexpr HostIds host_ids(Integer auto host_id) {
  return {be_gw_cuid_from_hostid(host_id), be_fe_cuid_from_hostid(host_id),
          be_local_cuid_in_from_hostid(host_id), be_local_cuid_out_from_hostid(host_id),
          be_pool_muid_from_hostid(host_id)};
}

}  // namespace jobmeta::inline v0_2::dragon

#undef JOBMETA_HOST_DEVICE
