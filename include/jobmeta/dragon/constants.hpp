#pragma once

#include "jobmeta/core/language.hpp"

#include <cstdint>
#include <string_view>

#include "jobmeta/dragon/id.hpp"

// Dragon's constants under Dragon's names. FIRST_ and BASE_ start a range; RANGE_ is its length.
namespace jobmeta::inline v0_2::dragon {

/// The most nodes that one runtime can have; node indices lie below it.
inline constexpr std::uint64_t MAX_NODES = 1ULL << 24;

// Processes.
inline constexpr Puid LAUNCHER_PUID{0};
inline constexpr Puid GS_PUID{1};
inline constexpr Puid FIRST_TRANSPORT_PUID{1ULL << 8};
inline constexpr Puid FIRST_PUID{1ULL << 32};
inline constexpr std::uint64_t RANGE_TRANSPORT_PUID = FIRST_PUID.value - FIRST_TRANSPORT_PUID.value;
inline constexpr Puid BASE_EXTERNAL_PUID{1ULL << 48};
inline constexpr std::uint64_t EXTERNAL_PUID_BLOCK_SIZE = 512;

// Channels.
inline constexpr Cuid GS_INPUT_CUID{2};
inline constexpr Cuid BASE_ATTACH_TEMP_CUID{1ULL << 53};
inline constexpr std::uint64_t RANGE_ATTACH_TEMP_CUID = 1ULL << 20;
inline constexpr Cuid BASE_PMOD_LAUNCH_CUID{1ULL << 54};
inline constexpr std::uint64_t RANGE_PMOD_LAUNCH_CUID = 1ULL << 54;
inline constexpr Cuid BASE_USER_MANAGED_CUID{1ULL << 54};
inline constexpr std::uint64_t RANGE_USER_MANAGED_CUID = 1ULL << 54;
inline constexpr Cuid FE_LOCAL_OUT_CUID{(1ULL << 55) - 4};
inline constexpr Cuid FE_LOCAL_IN_CUID{(1ULL << 55) - 3};
inline constexpr Cuid FE_GW_CUID{(1ULL << 55) - 2};
inline constexpr Cuid FE_CUID{(1ULL << 55) - 1};
inline constexpr Cuid BASE_TA_CUID{1ULL << 55};
inline constexpr std::uint64_t RANGE_TA_CUID = 1ULL << 55;
inline constexpr Cuid BASE_BE_FE_CUID{1ULL << 56};
inline constexpr std::uint64_t RANGE_BE_FE_CUID = 1ULL << 56;
inline constexpr Cuid BASE_BE_CUID{1ULL << 57};
inline constexpr std::uint64_t RANGE_BE_CUID = 1ULL << 57;
inline constexpr Cuid BASE_GW_CUID{1ULL << 58};
inline constexpr std::uint64_t RANGE_GW_CUID = 1ULL << 58;
inline constexpr Cuid BASE_LOG_CUID{1ULL << 59};
inline constexpr std::uint64_t RANGE_LOG_CUID = 1ULL << 59;
inline constexpr Cuid BASE_BE_GW_CUID{1ULL << 60};
inline constexpr std::uint64_t RANGE_BE_GW_CUID = 1ULL << 60;
inline constexpr Cuid BASE_BE_LOCAL_CUID{1ULL << 61};
inline constexpr std::uint64_t RANGE_BE_LOCAL_CUID = 1ULL << 61;
inline constexpr int LS_CUID_POW = 62;
inline constexpr Cuid BASE_LS_CUID{1ULL << LS_CUID_POW};
inline constexpr std::uint64_t RANGE_LS_CUID = 1ULL << LS_CUID_POW;
inline constexpr Cuid FIRST_CUID{1ULL << 63};

// Memory pools.
inline constexpr Muid FIRST_LS_MANAGED_MUID{1ULL << 59};
inline constexpr std::uint64_t RANGE_LS_MUIDS_PER_NODE = FIRST_LS_MANAGED_MUID.value / MAX_NODES;
inline constexpr Muid FE_OVERLAY_TRANSPORT_AGENT_MUID{(1ULL << 60) - 1};
inline constexpr Muid FIRST_BE_MUID{1ULL << 60};
inline constexpr std::uint64_t RANGE_BE_MUID = 1ULL << 60;
inline constexpr Muid FIRST_LOGGING_MUID{1ULL << 61};
inline constexpr Muid FIRST_DEFAULT_MUID{1ULL << 62};
inline constexpr Muid FIRST_MUID{1ULL << 63};

// The rest.
inline constexpr Guid FIRST_GUID{1ULL << 63};
inline constexpr std::uint64_t FRONTEND_HOSTID = 1;
inline constexpr int LOCAL_LAUNCH_TIMEOUT = 60;  ///< Seconds.
inline constexpr std::string_view ATTACH_INFO_FILENAME = "attach_info.txt";
inline constexpr std::string_view ATTACH_RUNTIME_DIR_NAME_TEMPLATE = "dragon_{uid}";
inline constexpr std::string_view ATTACH_DIR_ENV = "DRAGON_ATTACH_DIR";
inline constexpr std::string_view ATTACH_INFO_KVS_KEY = "dragon_attach_info";
inline constexpr std::string_view CTRL_EVENT_KVS_KEY = "dragon_ctrl_event";
inline constexpr std::string_view DRAGON_ATTACH_TOKEN_ENV = "DRAGON_ATTACH_TOKEN";

}  // namespace jobmeta::inline v0_2::dragon
