#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/jobs/detail/process.hpp"

namespace jobmeta::inline v0_2 {

/// A program and its arguments.
using Command = std::vector<std::string>;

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

inline Command command_words(std::string_view text) {
  Command words;
  for (const std::string_view word : split(text)) words.emplace_back(word);
  return words;
}

inline void extend(Command& command, const Command& more) {
  for (const std::string& word : more) command.push_back(word);
}

/// The last part of a program's path.
constexpr std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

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

/// The status with which ssh reports its own failures. Some schedulers' programs use it too.
inline constexpr int ssh_failure = 255;

/// Throws SchedulerError if the program cannot be started or runs out of time.
/// Messages call it `name`, if given.
inline Outcome run(const Connection& connection, const Command& command, std::string_view input = {},
                   std::string name = {}) {
  if (name.empty()) name = command[0];
  if (connection.host.empty()) return run_program(command, input, connection.timeout, name);
  Command ssh = command_words(connection.ssh);
  extend(ssh, {"-T", "-o", "BatchMode=yes"});
  if (connection.port) extend(ssh, {"-p", cat({*connection.port})});
  if (!connection.user.empty()) extend(ssh, {"-l", connection.user});
  extend(ssh, {"--", connection.host, shell_command(command)});
  Outcome outcome = run_program(ssh, input, connection.timeout, cat({name, " on ", connection.host}));
  if (outcome.status == ssh_failure) outcome.program += ", or ssh,";
  return outcome;
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
