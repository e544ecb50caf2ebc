#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/group/hosts/detail/layout.hpp"
#include "jobmeta/group/hosts/hosts.hpp"
#include "jobmeta/group/valohai/detail/roster.hpp"

namespace jobmeta::inline v0_2 {

/// What a scheduler set aside for the job. A launch may use all of it, part of it, or none.
struct Allocation {
  std::string source{};  ///< Such as "slurm" or "pbs".
  std::optional<std::string> job_id{};
  Hosts hosts{};  ///< Empty if this process cannot see them.
  std::optional<int> slots{};
};

/// Where a fact came from, such as {"rank", "SLURM_PROCID"}.
struct Origin {
  std::string fact;
  std::string from;

  bool operator==(const Origin&) const = default;
};

namespace detail {

/// Everything known of a group. A source fills in what it can; a Group holds the final version.
struct GroupFacts {
  std::string source;
  std::optional<std::string> name;
  std::optional<int> rank;
  std::optional<int> size;
  std::optional<int> local_rank;
  std::optional<int> local_size;
  std::optional<int> node_index;
  std::optional<int> node_count;
  std::optional<std::string> host;
  Hosts hosts;
  std::optional<Layout> layout;
  std::optional<Allocation> allocation;
  std::optional<std::string> master_address;
  std::optional<Port> listen_port;          // On the master; its peers may see it under another number.
  std::vector<PortMapping> master_exposes;  // Empty if all its ports are open.
  std::shared_ptr<const Roster> roster;
  std::vector<Origin> origins;
  std::vector<std::string> notes;

  /// Records, or replaces, where `fact` came from.
  void credit(std::string_view fact, std::string_view from) {
    for (Origin& origin : origins) {
      if (origin.fact == fact) {
        origin.from = from;
        return;
      }
    }
    origins.push_back({std::string(fact), std::string(from)});
  }

  /// Sets every rank's place, and from that this rank's. `rank` must be known.
  void place_ranks(Hosts all_hosts, Layout places) {
    hosts = std::move(all_hosts);
    layout = std::move(places);
    const Place own = layout->place(*rank);
    node_index = own.node_index;
    node_count = static_cast<int>(hosts.size());
    local_rank = own.local_rank;
    const Host own_host = hosts[static_cast<std::size_t>(own.node_index)];
    host = own_host.name;
    local_size = own_host.slots;
  }
};

/// A repeatable port for a launch that `key`, such as "1234.0", names. It lies from 10000 to 29488: below
/// torch's default, Kubernetes' node ports and Linux's ephemeral ports. Keys that differ in one number, by
/// less than 19489, get different ports.
constexpr Port port_for(std::string_view key) {
  constexpr std::uint32_t lowest = 10000;
  constexpr std::uint32_t prime = 19489;
  constexpr std::uint32_t spread = 14257;  // Keeps the ports of near jobs, and of near steps, far apart.
  std::uint32_t hash = 0;
  while (!key.empty()) {
    std::uint32_t term = 0;
    const std::string_view digits = take_while(key, decimal_digits);
    for (const char digit : digits) term = (term * 10 + static_cast<std::uint32_t>(digit - '0')) % prime;
    if (digits.empty()) {
      term = static_cast<unsigned char>(key.front());
      key.remove_prefix(1);
    }
    hash = (hash + term) * spread % prime;
    skip(key, ".");
  }
  return static_cast<Port>(lowest + hash);
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
