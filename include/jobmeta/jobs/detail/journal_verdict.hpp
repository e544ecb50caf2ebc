#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"
#include "jobmeta/jobs/report.hpp"

// What follows from the journal for a job, or for one element of an array.
namespace jobmeta::inline v0_2::detail {

/// How far the clocks of the scheduler, the login host and the job may differ.
inline constexpr std::chrono::seconds clock_slack{2};

/// Takes from `other` the facts that do not change when a job ends, where `report` lacks them.
inline void fill_in(JobReport& report, const JobReport& other) {
  if (!report.name) report.name = other.name;
  if (!report.output) report.output = other.output;
  if (!report.error) report.error = other.error;
  if (!report.time_limit) report.time_limit = other.time_limit;
  if (!report.started) report.started = other.started;
  if (!report.hosts) report.hosts = other.hosts;
}

inline std::optional<std::string> with_index(std::optional<std::string> path, int index) {
  constexpr std::string_view place = "{index}";
  for (std::size_t at = 0; path && (at = path->find(place)) != npos;) {
    if (index == whole_job) return std::nullopt;
    path->replace(at, place.size(), cat({index}));
  }
  return path;
}

inline JobReport planned_facts(const JournalEntry& entry, int index) {
  return {.output = with_index(entry.plan.output, index),
          .error = with_index(entry.plan.error, index),
          .time_limit = entry.plan.time_limit};
}

/// Gives a job that the scheduler has forgotten the outcome that its keeper saw, if it saw one.
inline void apply_ending(JobReport& report, const JournalEntry& entry, int index) {
  const auto found = entry.endings.find(index);
  if (found == entry.endings.end()) return;
  const Ending& ending = found->second;
  report.set_exit_status(ending.status);
  report.started = ending.started;
  report.ended = ending.ended;
  if (ending.was_stopped) {
    // A script that tidies up and exits with 0 has not done its work.
    report.state = JobState::failed;
    report.reason = JobReason::signal;
    report.signal = SIGTERM;
  }
  const bool ran_to_limit = report.time_limit && ending.started &&
                            ending.ended - *ending.started + clock_slack >= *report.time_limit;
  // The script may have ended before its keeper got the same signal.
  if (report.signal == SIGTERM && ran_to_limit) report.reason = JobReason::time_limit;
}

/// Some records cut an exit status to seven bits, so that a job killed by signal 9 seems to have exited
/// with 9.
inline void apply_exit_status(JobReport& report, const JournalEntry& entry, int index) {
  const auto found = entry.endings.find(index);
  if (found == entry.endings.end() || report.state != JobState::failed) return;
  const int status = found->second.status;
  const bool has_only_code = !report.reason || report.reason == JobReason::exit_code;
  if (has_only_code && report.exit_code.value_or(0) + 128 == status) report.set_exit_status(status);
}

/// A job that we cancelled looks to some schedulers as if it had been killed, or had never existed.
inline void apply_cancellation(JobReport& report, const JournalEntry& entry, int index) {
  auto found = entry.cancellations.find(index);
  if (found == entry.cancellations.end()) found = entry.cancellations.find(whole_job);
  if (found == entry.cancellations.end()) return;
  const bool ended_before = report.ended && *report.ended + clock_slack < found->second;
  if (report.state == JobState::unknown || (report.reason == JobReason::signal && !ended_before)) {
    report.state = JobState::cancelled;
    report.reason = JobReason::cancelled;
  }
}

}  // namespace jobmeta::inline v0_2::detail
