#pragma once

#include <string>
#include <string_view>

#include "jobmeta/jobs/detail/process.hpp"
#include "jobmeta/script/connection.hpp"

namespace jobmeta::inline v0_2::detail {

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

}  // namespace jobmeta::inline v0_2::detail
