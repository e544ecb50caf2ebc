#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/jobs/detail/process.hpp"
#include "jobmeta/jobs/program.hpp"

namespace jobmeta::inline v0_2::detail {

/// A program may have been started, but how it ended is not known.
class NoOutcome : public SchedulerError {
 public:
  NoOutcome(const ProgramResult& so_far, std::string_view problem)
      : SchedulerError(cat({so_far.program, " ", problem, ": ", so_far.words()})) {}
};

/// A wrapper that logs through `tee` may end before its output has come. One that printed nothing gets this
/// long.
inline constexpr std::chrono::milliseconds wait_for_late_output(500);

/// How long a program may run, and how much it may print.
struct RunLimits {
  static constexpr std::size_t most_mebibytes = 512;

  Deadline start;
  Deadline deadline;

  /// Throws NoOutcome if one has been passed.
  void check(const ProgramResult& so_far) const {
    if (std::chrono::steady_clock::now() >= deadline) {
      const auto limit = std::chrono::ceil<std::chrono::milliseconds>(deadline - start);
      throw NoOutcome(so_far, cat({"did not finish within the time limit of ", limit.count(), " ms"}));
    }
    if (so_far.output.size() + so_far.errors.size() > most_mebibytes * limits::mebibyte) {
      throw NoOutcome(so_far, cat({"printed more than the limit of ", most_mebibytes, " MiB"}));
    }
  }
};

/// Whether bash would find another program than we do, or hand it other options for a shell.
inline bool environment_needs_bash() {
  const char* path = std::getenv("PATH");
  return path == nullptr || contains(cat({":", path}), ":~") || std::getenv("SHELLOPTS") != nullptr ||
         std::getenv("BASHOPTS") != nullptr;
}

/// Our environment as the invocation wants it. It points into both, and ends with a null.
inline std::vector<char*> environment_for(Invocation& invocation) {
  std::vector<char*> variables;
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    std::string_view rest = *variable;
    const std::string_view name = take_until(rest, '=');
    const auto is_unset = [&](std::string_view pattern) {
      return pattern.ends_with('*') ? name.starts_with(take_until(pattern, '*')) : name == pattern;
    };
    const auto is_set = [&](std::string_view setting) { return take_until(setting, '=') == name; };
    if (std::ranges::none_of(invocation.unset, is_unset) && std::ranges::none_of(invocation.set, is_set)) {
      variables.push_back(*variable);
    }
  }
  for (std::string& setting : invocation.set) variables.push_back(setting.data());
  variables.push_back(nullptr);
  return variables;
}

/// What a program did as our own child.
struct DirectRun {
  ProgramResult result;
  bool has_status = true;  // False if the host program took it first. It then reads as 0.
};

/// Nothing if the program cannot be started so. Throws NoOutcome past a limit.
inline std::optional<DirectRun> run_directly(Invocation invocation, const RunLimits& limits) {
  using namespace std::chrono_literals;
  if (invocation.command.empty() || !can_run_plain_child() || environment_needs_bash()) return std::nullopt;
  extend(invocation.unset, {"PS1", "PS2"});  // As bash does.
  const Descriptor input(filled_pipe(invocation.input));
  if (!input.is_open()) return std::nullopt;
  std::optional<Process> process;
  try {
    process.emplace(invocation.command, Process::Group::own, environment_for(invocation).data(),
                    input.number());
  } catch (const SchedulerError&) {
    return std::nullopt;
  }

  ProgramResult result{.program = invocation.name.empty() ? invocation.command[0] : invocation.name};
  std::string_view no_input;
  std::optional<int> status;
  try {
    // The end of its output does not tell that it has ended, and a daemon that it starts may hold that open.
    for (std::chrono::microseconds pause = 20us; !process->has_ended(status); limits.check(result)) {
      process->exchange(no_input, result.output, result.errors,
                        std::chrono::steady_clock::now() + (process->is_open() ? 20ms : 0ms));
      if (process->is_open()) continue;
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(2 * pause, 20ms);
    }
  } catch (...) {
    process->kill();
    throw;
  }
  const Deadline late = std::chrono::steady_clock::now() + wait_for_late_output;
  const auto patience = [&] {
    return status == 0 && result.output.empty() && process->is_open() ? late : limits.start;
  };
  while (process->exchange(no_input, result.output, result.errors, patience())) limits.check(result);
  result.status = status.value_or(0);
  return DirectRun{std::move(result), status.has_value()};
}

}  // namespace jobmeta::inline v0_2::detail
