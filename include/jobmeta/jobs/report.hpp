#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/indices.hpp"
#include "jobmeta/jobs/job.hpp"

namespace jobmeta::inline v0_2 {

/// Why a job did not succeed.
enum class JobReason : std::uint8_t {
  exit_code,
  signal,
  time_limit,
  out_of_memory,
  node_failure,
  launch_failure,
  dependency,
  cancelled
};

[[nodiscard]] constexpr std::string_view to_string(JobReason reason) {
  constexpr std::array<std::string_view, 8> words{"exit_code",     "signal",       "time_limit",
                                                  "out_of_memory", "node_failure", "launch_failure",
                                                  "dependency",    "cancelled"};
  return words.at(static_cast<std::size_t>(reason));
}

template <OutputStream Stream>
Stream& operator<<(Stream& stream, JobReason reason) {
  stream << to_string(reason);
  return stream;
}

/// What is known of a job. The facts of an array are those of its first element that has the array's state.
struct JobReport {
  JobId id{};
  JobState state = JobState::unknown;
  std::optional<int> exit_code{};  ///< Of the job's script, as a shell gives it: 128 + N after signal N.
  std::optional<JobReason> reason{};
  std::optional<int> signal{};  ///< The one that ended the job.
  std::optional<std::string> name{};
  std::optional<std::string> output{};  ///< The absolute path, with the scheduler's patterns filled in.
  std::optional<std::string> error{};   ///< The same for standard error.
  Indices failed_elements{};            ///< Those of an array that have failed or been cancelled so far.
  Indices unknown_elements{};           ///< Those that have left the queue, and of which nothing is known.
  std::string words{};                  ///< The scheduler's own for the state, such as `PENDING, Priority`.
  std::optional<std::chrono::seconds> time_limit{};
  std::optional<std::chrono::sys_seconds> started{};
  std::optional<std::chrono::sys_seconds> ended{};
  std::optional<std::string> hosts{};  ///< As a host list: `node[01-04]` or `a,b`.

  /// Sets the state, exit code, signal and reason of a job that ended by itself, from a shell's `$?`.
  void set_exit_status(int status) {
    constexpr int after_signal = 128;
    constexpr int last_signal = 64;
    exit_code = status;
    state = status == 0 ? JobState::completed : JobState::failed;
    if (status > after_signal && status <= after_signal + last_signal) {
      signal = status - after_signal;
      reason = JobReason::signal;
    } else if (status != 0) {
      reason = JobReason::exit_code;
    }
  }

  bool operator==(const JobReport&) const = default;
};

}  // namespace jobmeta::inline v0_2
