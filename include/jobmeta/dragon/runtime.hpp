#pragma once

#include "jobmeta/core/language.hpp"

#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/dragon/boot_id.hpp"
#include "jobmeta/dragon/constants.hpp"
#include "jobmeta/dragon/detail/checked.hpp"

// The functions that look at the environment, the file system or this host's ports.
namespace jobmeta::inline v0_2::dragon {

/// The environment variable of a launch parameter in any letter case. Throws ValueError for an unknown one.
[[nodiscard]] inline std::string env_name(TextView parameter_name) {
  const std::vector<std::string_view> known{"MODE",
                                            "INDEX",
                                            "DEFAULT_PD",
                                            "INF_PD",
                                            "LOCAL_SHEP_CD",
                                            "LOCAL_BE_CD",
                                            "GS_RET_CD",
                                            "SHEP_RET_CD",
                                            "GS_CD",
                                            "DEFAULT_SEG_SZ",
                                            "INF_SEG_SZ",
                                            "TEST",
                                            "DEBUG",
                                            "MY_PUID",
                                            "BE_CUID",
                                            "INF_WAIT_MODE",
                                            "USER_WAIT_MODE",
                                            "USER_RETURN_WHEN_MODE",
                                            "INF_RETURN_WHEN_MODE",
                                            "GW_CAPACITY",
                                            "NUM_GW_CHANNELS_PER_NODE",
                                            "TRANSPORT_AGENT",
                                            "HSTA_MAX_EJECTION_MB",
                                            "HSTA_MAX_GETMSG_MB",
                                            "HSTA_FABRIC_BACKEND",
                                            "HSTA_TRANSPORT_TYPE",
                                            "PMOD_COMMUNICATION_TIMEOUT",
                                            "BASEPOOL",
                                            "OVERLAY_FANOUT",
                                            "NET_CONF_CACHE",
                                            "NET_CONF_CACHE_TIMEOUT",
                                            "NET_CONF_CACHE_SALT",
                                            "MEMORY_WARNING_PCT",
                                            "MEMORY_WARNING_BYTES",
                                            "MEMORY_CRITICAL_PCT",
                                            "MEMORY_CRITICAL_BYTES",
                                            "DEF_POOL_WARN_PCT",
                                            "WARNINGS_OFF",
                                            "DRAGON_OVERLAY_TRANSPORT"};
  for (const std::string_view name : known) {
    if (detail::equal_ignoring_case(name, parameter_name)) return detail::cat({"DRAGON_", name});
  }
  throw ValueError(unknown_word("Dragon parameter", parameter_name, known));
}

/// `dragon_<uid>` in the first writable directory of TMPDIR, TEMP and TMP, else in /tmp, as Python chooses.
[[nodiscard]] inline std::string default_attach_runtime_dir(
    const Environment& environment = Environment::current()) {
  for (const char* variable : {"TMPDIR", "TEMP", "TMP"}) {
    std::string directory(environment.get(variable).value_or(""));
    if (directory.empty()) continue;
    if (!directory.ends_with('/')) directory += '/';
    if (::access(directory.c_str(), W_OK | X_OK) == 0) return detail::cat({directory, "dragon_", ::getuid()});
  }
  return detail::cat({"/tmp/dragon_", ::getuid()});
}

/// DRAGON_ATTACH_DIR, else default_attach_runtime_dir().
[[nodiscard]] inline std::string attach_runtime_dir(const Environment& environment = Environment::current()) {
  const auto chosen = environment.get(ATTACH_DIR_ENV);
  return chosen ? std::string(*chosen) : default_attach_runtime_dir(environment);
}

/// This host's ID, from POD_UID or else the kernel's boot ID. Throws Error if there is neither.
[[nodiscard]] inline std::uint64_t host_id(const Environment& environment = Environment::current()) {
  if (const auto pod = environment.get("POD_UID")) return host_id_from_boot_id(*pod);
  if (!environment.proc_directory()) throw NoAnswerError("the host ID is unknown: set POD_UID");
  const std::string path = *environment.proc_directory() + "/sys/kernel/random/boot_id";
  return host_id_from_boot_id(detail::read_file(path, limits::mebibyte));
}

/// A pool's name: D, the last three digits each of the uid, the pid and any host ID, `suffix` and `extra`.
[[nodiscard]] inline std::string runtime_pool_name(TextView suffix, TextView extra = {},
                                                   std::optional<std::uint64_t> host_id = {}) {
  const auto last_digits = [](const detail::Piece& number) {
    const std::string_view digits = number.view();
    return std::string(digits.substr(digits.size() > 3 ? digits.size() - 3 : 0));
  };
  return detail::cat({"D", last_digits(::getuid()), last_digits(::getpid()),
                      host_id ? last_digits(*host_id) : "", suffix, extra});
}

/// Whether a TCP socket can be bound there now. `ip` is numeric; empty means every IPv4 interface.
/// Throws ValueError for a malformed address or port.
[[nodiscard]] inline bool port_check(TextView ip, Integer auto port) {
  const std::string service = detail::cat({detail::checked("port", port, 0, UINT16_MAX)});
  const std::string address = ip.empty() ? "0.0.0.0" : std::string(ip);
  addrinfo wanted{};
  wanted.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (::getaddrinfo(address.c_str(), service.c_str(), &wanted, &found) != 0) {
    throw ValueError(detail::cat({"expected a numeric IP address, found ", excerpt(ip)}));
  }
  const detail::Descriptor socket(::socket(found->ai_family, SOCK_STREAM, 0));
  const bool bound = socket.is_open() && ::bind(socket.number(), found->ai_addr, found->ai_addrlen) == 0;
  ::freeaddrinfo(found);
  return bound;
}

/// The first port in [min_port, min_port + port_range) that can be bound on this host now, if any.
[[nodiscard]] std::optional<std::uint16_t> get_port(Integer auto min_port, Integer auto port_range) {
  const std::uint64_t first = detail::checked("port", min_port, 1, UINT16_MAX);
  const std::uint64_t count = detail::checked("port range", port_range);
  for (std::uint64_t port = first; port - first < count && port <= UINT16_MAX; ++port) {
    if (port_check("", port)) return static_cast<std::uint16_t>(port);
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2::dragon
