#pragma once

#include <vector>

#include "jobmeta/jobs/detail/inquiry.hpp"
#include "jobmeta/jobs/job.hpp"
#include "jobmeta/jobs/report.hpp"
#include "jobmeta/script/computer.hpp"

// These run the scheduler's own programs, here or over the Computer's connection, each under its time limit.
// A failure is a SchedulerError with the program's message.
namespace jobmeta::inline v0_2 {
namespace detail {

inline std::vector<JobReport> reports_of(const Inquiry::Dossiers& jobs) {
  std::vector<JobReport> reports;
  reports.reserve(jobs.size());
  for (const Dossier* job : jobs) reports.push_back(job->report());
  return reports;
}

}  // namespace detail

/// A report for each job, in the order given. However many they are, the queue is asked once and the records
/// at most once.
[[nodiscard]] inline std::vector<JobReport> inspect(const Computer& computer,
                                                    const std::vector<JobId>& jobs) {
  detail::Inquiry inquiry(computer);
  const auto dossiers = inquiry.open(jobs);
  inquiry.ask(dossiers);
  return detail::reports_of(dossiers);
}

/// The reports of all of this user's jobs that the scheduler lists, with their names.
[[nodiscard]] inline std::vector<JobReport> list_jobs(const Computer& computer) {
  detail::Inquiry inquiry(computer);
  return detail::reports_of(inquiry.ask_for_all());
}

[[nodiscard]] inline JobState status(const Computer& computer, const JobId& job) {
  return inspect(computer, {job}).front().state;
}

}  // namespace jobmeta::inline v0_2
