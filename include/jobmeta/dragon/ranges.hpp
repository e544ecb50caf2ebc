#pragma once

#include "jobmeta/core/language.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jobmeta/dragon/constants.hpp"
#include "jobmeta/dragon/detail/checked.hpp"

#include "jobmeta/dragon/detail/host_device.hpp"

namespace jobmeta::inline v0_2::dragon {

/// A named range of IDs. Where `per_node` is not 0, node i owns that many, from first + i * per_node.
template <class IdType>
struct Range {
  std::string_view name;
  IdType first;
  std::uint64_t size = 0;
  std::uint64_t per_node = 0;

  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr IdType last() const { return IdType{first.value + (size - 1)}; }
  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr bool contains(IdType id) const {
    return id.value - first.value < size;
  }

  /// The first ID of node `index`. Throws ValueError if any of its IDs would leave the range.
  template <Integer T>
  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr IdType of_node(T index) const {
    if (per_node == 0)
      detail::dragon_argument_is_out_of_range(name, ": this range does not tie its IDs to nodes");
    const std::uint64_t nodes =
        size / per_node < MAX_NODES ? size / per_node : MAX_NODES;  // Kernels lack std::min.
    return IdType{first.value + detail::checked("node index", index, 0, nodes - 1) * per_node};
  }

  /// The node that owns `id`, if one does.
  [[nodiscard]] constexpr std::optional<std::uint64_t> node_of(IdType id) const {
    if (per_node == 0 || !contains(id) || (id.value - first.value) / per_node >= MAX_NODES) return {};
    return (id.value - first.value) / per_node;
  }

  /// How far into the range `id` lies. Throws ValueError if it is outside.
  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr std::uint64_t offset_of(IdType id) const {
    return detail::checked(name, id.value, first.value, last().value) - first.value;
  }

  /// Dragon's (first + key) mod (first + size), which can land below `first`. The modulus is a power of two,
  /// so 64-bit wrap-around in `key` does not change the result.
  [[nodiscard]] JOBMETA_HOST_DEVICE constexpr IdType wrapped(std::uint64_t key) const {
    return IdType{(first.value + key) % (first.value + size)};
  }
};

/// The table behind every range check and describe().
namespace ranges {

inline constexpr Range<Puid> launcher_process{"launcher process", LAUNCHER_PUID, 1};
inline constexpr Range<Puid> global_services_process{"global services process", GS_PUID, 1};
inline constexpr Range<Puid> transport_process{"transport agent process", FIRST_TRANSPORT_PUID,
                                               RANGE_TRANSPORT_PUID, 1};
inline constexpr Range<Puid> user_process{"user process", FIRST_PUID,
                                          BASE_EXTERNAL_PUID.value - FIRST_PUID.value};
inline constexpr Range<Puid> external_process{
    "external process", BASE_EXTERNAL_PUID, (MAX_NODES * EXTERNAL_PUID_BLOCK_SIZE), EXTERNAL_PUID_BLOCK_SIZE};

inline constexpr Range<Cuid> global_services_channel{"global services input channel", GS_INPUT_CUID, 1};
inline constexpr Range<Cuid> attach_channel{"temporary attach channel", BASE_ATTACH_TEMP_CUID,
                                            RANGE_ATTACH_TEMP_CUID};
inline constexpr Range<Cuid> pmod_channel{"PMOD launch channel", BASE_PMOD_LAUNCH_CUID,
                                          RANGE_PMOD_LAUNCH_CUID};
inline constexpr Range<Cuid> user_managed_channel{"user-managed channel", BASE_USER_MANAGED_CUID,
                                                  RANGE_USER_MANAGED_CUID};
inline constexpr Range<Cuid> front_end_channel{"front end channel", FE_LOCAL_OUT_CUID, 4};
inline constexpr Range<Cuid> transport_channel{"transport agent channel", BASE_TA_CUID, RANGE_TA_CUID, 1};
inline constexpr Range<Cuid> be_fe_channel{"back end to front end channel", BASE_BE_FE_CUID,
                                           RANGE_BE_FE_CUID};
inline constexpr Range<Cuid> launcher_channel{"launcher back end channel", BASE_BE_CUID, RANGE_BE_CUID, 1};
inline constexpr Range<Cuid> gateway_channel{"gateway channel", BASE_GW_CUID, RANGE_GW_CUID};
inline constexpr Range<Cuid> logging_channel{"logging channel", BASE_LOG_CUID, RANGE_LOG_CUID};
inline constexpr Range<Cuid> be_gateway_channel{"back end gateway channel", BASE_BE_GW_CUID,
                                                RANGE_BE_GW_CUID};
inline constexpr Range<Cuid> be_local_channel{"back end local channel", BASE_BE_LOCAL_CUID,
                                              RANGE_BE_LOCAL_CUID};
inline constexpr Range<Cuid> localservices_channel{"local services channel", BASE_LS_CUID, RANGE_LS_CUID, 1};
inline constexpr Range<Cuid> process_local_channel{
    "process-local channel", Cuid{BASE_LS_CUID.value + MAX_NODES}, RANGE_LS_CUID - MAX_NODES,
    (FIRST_CUID.value - MAX_NODES) / MAX_NODES};
inline constexpr Range<Cuid> user_channel{"user channel", FIRST_CUID, 1ULL << 63};

inline constexpr Range<Muid> infrastructure_pool{"infrastructure pool", Muid{0}, MAX_NODES, 1};
inline constexpr Range<Muid> local_pool{"local services managed pool", FIRST_LS_MANAGED_MUID,
                                        (MAX_NODES * RANGE_LS_MUIDS_PER_NODE), RANGE_LS_MUIDS_PER_NODE};
inline constexpr Range<Muid> front_end_pool{"front end overlay pool", FE_OVERLAY_TRANSPORT_AGENT_MUID, 1};
inline constexpr Range<Muid> be_pool{"back end pool", FIRST_BE_MUID, RANGE_BE_MUID};
inline constexpr Range<Muid> logging_pool{"logging pool", FIRST_LOGGING_MUID,
                                          FIRST_DEFAULT_MUID.value - FIRST_LOGGING_MUID.value, 1};
inline constexpr Range<Muid> default_pool{"default pool", FIRST_DEFAULT_MUID,
                                          FIRST_MUID.value - FIRST_DEFAULT_MUID.value, 1};
inline constexpr Range<Muid> user_pool{"user pool", FIRST_MUID, 1ULL << 63};

inline constexpr Range<Guid> user_group{"user group", FIRST_GUID, 1ULL << 63};

/// All ranges of an ID's kind, in ascending order.
[[nodiscard]] constexpr auto like(Puid /*id*/) {
  return std::array{launcher_process, global_services_process, transport_process, user_process,
                    external_process};
}
[[nodiscard]] constexpr auto like(Cuid /*id*/) {
  return std::array{global_services_channel, attach_channel,        pmod_channel,       user_managed_channel,
                    front_end_channel,       transport_channel,     be_fe_channel,      launcher_channel,
                    gateway_channel,         logging_channel,       be_gateway_channel, be_local_channel,
                    localservices_channel,   process_local_channel, user_channel};
}
[[nodiscard]] constexpr auto like(Muid /*id*/) {
  return std::array{infrastructure_pool, local_pool,   front_end_pool, be_pool,
                    logging_pool,        default_pool, user_pool};
}
[[nodiscard]] constexpr auto like(Guid /*id*/) { return std::array{user_group}; }

}  // namespace ranges
}  // namespace jobmeta::inline v0_2::dragon

#undef JOBMETA_HOST_DEVICE
