#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/timestamp.hpp"

namespace jobmeta::inline v0_2 {

/// A port that a container exposes: peers connect to `host_port`, the program listens on `container_port`.
struct PortMapping {
  Port host_port = 0;
  Port container_port = 0;

  auto operator<=>(const PortMapping&) const = default;
};

namespace detail {

/// How to learn what the environment does not tell.
inline constexpr std::string_view advice_to_ask =
    "ask the launcher, with jobmeta exec, --ask, jobmeta::open_exchange() or, under MPI, "
    "jobmeta::group_from(communicator)";

/// The host port for a container's `port`. No mappings at all mean that every port is open.
inline std::optional<Port> exposed_port(const std::vector<PortMapping>& mappings, Port port) {
  if (mappings.empty()) return port;
  const auto found = std::find_if(mappings.begin(), mappings.end(),
                                  [&](PortMapping each) { return each.container_port == port; });
  return found == mappings.end() ? std::nullopt : std::optional(found->host_port);
}

inline NoAnswerError unexposed_port_error(std::string_view member_id,
                                          const std::vector<PortMapping>& mappings, Port port) {
  std::string open;
  for (const PortMapping& mapping : mappings) append_item(open, ", ", mapping.container_port);
  return NoAnswerError(cat({"member ", excerpt(member_id), " does not expose port ", port, ", only ", open}));
}

}  // namespace detail

/// One process of a group. What its source does not say is empty.
struct Member {
  std::string member_id{};            ///< The file's id; the rank in decimal for other sources.
  std::optional<int> rank{};          ///< Empty while the group is incomplete.
  std::optional<std::string> host{};  ///< The host's name, or its first local IP that is not link-local.
  std::optional<int> node_index{};    ///< Of the host, in Group::hosts().
  std::optional<int> local_rank{};
  std::optional<Timestamp> announce_time{};
  std::optional<std::string> identity{};  ///< The machine: the file's word for it, else the host.
  std::optional<std::string> job_id{};
  std::vector<PortMapping> exposed_ports{};  ///< By host port. Empty means that all ports are open.
  std::vector<std::string> local_ips{};
  std::vector<std::string> public_ips{};

  /// Whether its rank is 0. Throws NoAnswerError if it has none.
  [[nodiscard]] bool is_master() const {
    if (!rank) fail("has no rank while the group is incomplete");
    return *rank == 0;
  }

  /// The first local IP, as in valohai-utils. Throws NoAnswerError if there is none.
  [[nodiscard]] std::string primary_local_ip() const {
    if (local_ips.empty()) fail(host ? "has a host name but no local IP; use address()" : "has no local IP");
    return local_ips.front();
  }

  /// The first public IP. Throws NoAnswerError if there is none.
  [[nodiscard]] std::string primary_public_ip() const {
    if (public_ips.empty()) fail("has no public IP");
    return public_ips.front();
  }

  /// The name or address at which its peers reach it. Throws NoAnswerError if that is unknown.
  [[nodiscard]] std::string address() const {
    if (!host && !local_ips.empty()) fail("has only link-local addresses");
    if (!host) fail(detail::cat({"is on an unknown host; ", detail::advice_to_ask}));
    return *host;
  }

  /// The port at which peers reach a program that listens on `port`; nothing if that is not exposed.
  [[nodiscard]] std::optional<Port> exposed_port(Port port) const {
    return detail::exposed_port(exposed_ports, port);
  }

  /// Where peers reach a program that listens on `port`. Throws NoAnswerError if they cannot.
  [[nodiscard]] Endpoint endpoint(Port port) const {
    const std::optional<Port> exposed = exposed_port(port);
    if (!exposed) throw detail::unexposed_port_error(member_id, exposed_ports, port);
    return {address(), *exposed};
  }

  bool operator==(const Member&) const = default;

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw NoAnswerError(detail::cat({"member ", excerpt(member_id), " ", problem}));
  }
};

}  // namespace jobmeta::inline v0_2
