#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/command.hpp"

namespace jobmeta::inline v0_2 {

/// Where a scheduler's programs run: here or, with a host, through the system's ssh.
struct Connection {
  std::string host{};  ///< Also `user@host`, or an alias from ssh's configuration.
  std::string user{};
  std::optional<std::uint16_t> port{};
  std::string ssh = "ssh";           ///< The program and any options, separated by spaces.
  std::chrono::seconds timeout{60};  ///< For each program that is run.

  bool operator==(const Connection&) const = default;
};

namespace detail {

inline void check_connection(const Connection& connection) {
  for (const std::string& name : {connection.host, connection.user}) {
    if (name.starts_with('-') || !is_alphanumeric_or(name, "._-@:%")) {
      throw ValueError(cat({"expected a host or user name, found ", excerpt(name)}));
    }
  }
  if (connection.host.empty() && (!connection.user.empty() || connection.port)) {
    throw ValueError("a user or port needs a host");
  }
  if (trim(connection.ssh).empty()) throw ValueError("ssh: expected a program, found nothing");
  if (connection.timeout.count() < 1 || connection.timeout > std::chrono::hours(24)) {
    throw ValueError(
        cat({"timeout: expected 1 second to 24 hours, found ", connection.timeout.count(), " seconds"}));
  }
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
