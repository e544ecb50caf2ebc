#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "jobmeta/jobs/detail/inquiry.hpp"
#include "jobmeta/jobs/inspect.hpp"
#include "jobmeta/jobs/wait.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline bool is_in_queue(const Dossier* job) { return job->is_stuck() || is_active(job->report().state); }

/// Notes that the jobs are being cancelled, or that they were not after all.
inline void note_cancellation(Inquiry& inquiry, const Inquiry::Dossiers& jobs, bool holds) {
  std::string lines;
  for (Dossier* job : jobs) {
    if (!job->entry) continue;
    const std::string now = cat({inquiry.journal_time().time_since_epoch().count()});
    const std::string index = cat({job->address.element.value_or(whole_job)});
    // If a job that is waiting has run before, it was requeued, and that run's ending is not its own.
    if (job->report().state == JobState::pending)
      lines += journal_line({job->entry->token, "started", now, "", index});
    lines += journal_line({job->entry->token, "cancelled", now, index, holds ? "yes" : ""});
  }
  inquiry.site().journal.add(lines);
}

/// Returns the scheduler's complaint, if it had one.
inline std::optional<std::string> send_cancellation(Inquiry& inquiry, const Inquiry::Dossiers& jobs) {
  Site& site = inquiry.site();
  std::vector<JobId> ids;
  for (const Dossier* job : jobs) ids.push_back(job->id);
  std::optional<std::string> complaint;
  for (const JobQuery& query : queries_for(ids)) {
    try {
      site.shell.run(site.client->cancel_command(query)).check();
    } catch (const SchedulerError& error) {
      complaint = error.what();
    }
  }
  return complaint;
}

/// Asks until the jobs have left the queue, and returns those that have not after `patience`.
inline Inquiry::Dossiers await_leaving(Inquiry& inquiry, Inquiry::Dossiers jobs,
                                       std::chrono::seconds patience, const WaitClock& clock) {
  const WaitClock::Time end = clock.now() + patience;
  for (std::chrono::milliseconds pause(100);; pause *= 2) {
    inquiry.ask(jobs);
    std::erase_if(jobs, [](const Dossier* job) { return !is_in_queue(job); });
    if (jobs.empty() || clock.now() >= end) return jobs;
    clock.sleep_until(std::min(clock.now() + pause, end));
  }
}

}  // namespace detail

/// Cancels the jobs with one command, and returns their reports in the order given: `cancelled`, or how a job
/// had already ended, or its present state if it is still there after the client's `cancel_delay`. Throws
/// SchedulerError if the scheduler refused.
inline std::vector<JobReport> cancel_all(const Computer& computer, const std::vector<JobId>& jobs,
                                         const WaitClock& clock = {}) {
  detail::Inquiry inquiry(computer);
  const auto dossiers = inquiry.open(jobs);
  inquiry.ask(dossiers);
  auto targets = dossiers;
  std::erase_if(targets, [](const detail::Dossier* job) { return !detail::is_in_queue(job); });
  if (targets.empty()) return detail::reports_of(dossiers);

  // The note comes first, so that whoever is waiting for a job does not take its end for a failure.
  inquiry.read_journal(targets);
  detail::note_cancellation(inquiry, targets, true);
  const auto complaint = detail::send_cancellation(inquiry, targets);
  // Among several jobs, a complaint may be only about one that has just ended by itself.
  const bool was_refused = complaint && targets.size() == 1;
  const auto left = detail::await_leaving(
      inquiry, targets, was_refused ? std::chrono::seconds(0) : inquiry.site().client->traits().cancel_delay,
      clock);
  if (complaint && !left.empty()) {
    detail::note_cancellation(inquiry, left, false);
    throw SchedulerError(*complaint);
  }

  auto just_in_time = targets;
  std::erase_if(just_in_time,
                [](const detail::Dossier* job) { return job->report().state != JobState::completed; });
  detail::note_cancellation(inquiry, just_in_time, false);

  const std::unordered_set<const detail::Dossier*> targeted(targets.begin(), targets.end());
  std::vector<JobReport> reports;
  for (const detail::Dossier* job : dossiers) {
    JobReport& report = reports.emplace_back(job->report());
    const bool was_ended_by_us = targeted.contains(job) && !was_refused && !detail::is_in_queue(job);
    if (was_ended_by_us && report.state != JobState::completed) {
      report.state = JobState::cancelled;
      report.reason = JobReason::cancelled;
    }
  }
  return reports;
}

/// The same for one job and its state.
inline JobState cancel(const Computer& computer, const JobId& job) {
  return cancel_all(computer, {job}).front().state;
}

}  // namespace jobmeta::inline v0_2
