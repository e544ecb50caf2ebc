#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jobmeta/script/command.hpp"

namespace jobmeta::inline v0_2 {

/// One command to start on the tasks of a job. Counts that are unknown are left for the launcher to take from
/// the job.
struct Step {
  Command command{};
  std::optional<std::int64_t> tasks{};
  std::optional<std::int64_t> cores_per_task{};
  std::optional<std::int64_t> nodes{};

  /// Shell code that prints the host of each task, where a launcher would misplace them by itself.
  std::string host_lister{};
};

/// What a launcher needs for one step, as shell code.
struct LaunchParts {
  std::string setup{};    ///< Lines that come before the launch line.
  std::string options{};  ///< Between the launcher and the command.
};

/// A program that starts tasks. A machine's own launchers go in ComputerOptions::launchers.
struct Launcher {
  std::string program{};  ///< Without a folder. It is chosen when the `launcher` resource starts with this.

  /// Throws ValueError for a step that it cannot start as asked.
  LaunchParts (*write)(const Step& step) = nullptr;

  /// If false, a single task runs without it, unless it was asked for by name.
  bool is_needed_for_one_task = true;
};

}  // namespace jobmeta::inline v0_2
