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

/// When we cancelled the job or the element, if we did.
inline std::optional<std::chrono::sys_seconds> cancellation_of(const JournalEntry& entry, int index) {
  auto found = entry.cancellations.find(index);
  if (found == entry.cancellations.end()) found = entry.cancellations.find(whole_job);
  if (found == entry.cancellations.end()) return std::nullopt;
  return found->second;
}

inline bool ended_before(const JobReport& report, std::chrono::sys_seconds time) {
  return report.ended && *report.ended + clock_slack < time;
}

/// Gives a job that the scheduler has forgotten the outcome that its keeper saw, if it saw one. A script that
/// is stopped may well exit with 0, so that status counts only where nothing speaks of a stop.
inline void apply_ending(JobReport& report, const JournalEntry& entry, int index) {
  const auto found = entry.endings.find(index);
  if (found == entry.endings.end()) return;
  const Ending& ending = found->second;
  report.set_exit_status(ending.status);
  report.started = ending.started;
  report.ended = ending.ended;
  const auto ran_past_limit = [&](std::chrono::seconds slack) {
    return report.time_limit && ending.started && ending.ended - *ending.started + slack > *report.time_limit;
  };
  const auto doubt = [&](std::string_view circumstance) {
    report.state = JobState::unknown;
    report.words = cat({"its script exited with 0, but ", circumstance});
  };
  const auto fail = [&](JobReason reason) {
    report.state = JobState::failed;
    report.reason = reason;
    report.signal = SIGTERM;
  };
  const auto cancelled = cancellation_of(entry, index);
  const bool got_sigterm = ending.was_stopped || report.signal == SIGTERM;
  if (got_sigterm && ran_past_limit(clock_slack + std::chrono::seconds(1))) {
    fail(JobReason::time_limit);
  } else if (ending.status != 0) {
    if (got_sigterm) fail(JobReason::signal);
  } else if (got_sigterm) {
    doubt("all its processes got SIGTERM, either from the scheduler or from the script itself");
  } else if (ran_past_limit({})) {
    doubt("only after its time limit, so it may have been stopped");
  } else if (cancelled && !ended_before(report, *cancelled)) {
    doubt("only as it was being cancelled");
  }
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
  const auto cancelled = cancellation_of(entry, index);
  if (!cancelled || ended_before(report, *cancelled)) return;
  if (report.state == JobState::unknown || report.reason == JobReason::signal) {
    report.state = JobState::cancelled;
    report.reason = JobReason::cancelled;
  }
}

}  // namespace jobmeta::inline v0_2::detail
