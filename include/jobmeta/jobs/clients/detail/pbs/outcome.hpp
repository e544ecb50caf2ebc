#pragma once

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <span>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/pbs/status.hpp"

// The state of a job on PBS Pro or Torque, and why it ended.
namespace jobmeta::inline v0_2::detail::pbs {

/// A run of the negative exit statuses with which the node's daemon says why it ended a job.
struct Verdict {
  int first;
  int last;
  JobReason reason;
};

inline constexpr std::array<Verdict, 11> pro_verdicts{{{-1, -3, JobReason::launch_failure},
                                                       {-4, -6, JobReason::node_failure},
                                                       {-7, -10, JobReason::launch_failure},
                                                       {-13, -13, JobReason::launch_failure},
                                                       {-14, -14, JobReason::node_failure},
                                                       {-16, -17, JobReason::launch_failure},
                                                       {-20, -20, JobReason::node_failure},
                                                       {-21, -23, JobReason::launch_failure},
                                                       {-26, -27, JobReason::out_of_memory},
                                                       {-28, -29, JobReason::time_limit},
                                                       {-30, -30, JobReason::launch_failure}}};

inline constexpr std::array<Verdict, 6> torque_verdicts{{{-1, -3, JobReason::launch_failure},
                                                         {-4, -6, JobReason::node_failure},
                                                         {-7, -9, JobReason::launch_failure},
                                                         {-10, -10, JobReason::out_of_memory},
                                                         {-11, -12, JobReason::time_limit},
                                                         {-13, -14, JobReason::launch_failure}}};

inline std::optional<JobReason> reason_of(std::span<const Verdict> verdicts, int code) {
  const auto verdict = std::find_if(verdicts.begin(), verdicts.end(),
                                    [code](const Verdict& v) { return v.first >= code && code >= v.last; });
  return verdict == verdicts.end() ? std::nullopt : std::optional(verdict->reason);
}

/// The exit status of a job whose shell was ended by signal N is this plus N.
inline constexpr int after_signal = 256;

// PBS Pro's substates of a job that has ended.
inline constexpr std::string_view terminated = "91";
inline constexpr std::string_view finished = "92";
inline constexpr std::string_view failed = "93";

/// Why the server deleted a job that has ended, if it did.
inline std::optional<JobReason> deletion(const Status& status, std::optional<int> code) {
  const bool never_ran = !code && !status.has_started();
  if (status.is_pro()) {
    if (status["substate"] == terminated) return JobReason::cancelled;
    if (never_ran && contains(status["depend"], "after")) return JobReason::dependency;
    return std::nullopt;
  }
  if (has_any(status["comment"], {"deleted as result of dependency", "deleted because its dependency"})) {
    return JobReason::dependency;
  }
  // The only trace of deleting a running job is the SIGTERM that ended the login shell around the script.
  return never_ran || code == after_signal + SIGTERM ? std::optional(JobReason::cancelled) : std::nullopt;
}

inline void read_outcome(const Status& status, JobRecord& record) {
  JobReport& report = record.report;
  if (status.is_made_up() && status.has_started()) {
    // It may have run or not. Only older releases tell in the comment; all call the others "finished".
    if (status["comment"] == "Subjob failed") report.state = JobState::failed;
    if (status["comment"] == "Subjob terminated") report.state = JobState::cancelled;
    return;
  }
  const std::optional<int> code = parse_integer<int>(status.exit_status());
  record.is_understood = code || status.exit_status().empty();
  const std::optional<JobReason> deleted = deletion(status, code);
  if (code && *code < 0) {
    report.state = JobState::failed;
    report.reason = status.is_pro() ? reason_of(pro_verdicts, *code) : reason_of(torque_verdicts, *code);
  } else if (code && (status.has_started() || !deleted)) {
    report.set_exit_status(*code > after_signal ? *code - after_signal + 128 : *code);
  }
  if (deleted) {
    report.state = JobState::cancelled;
    report.reason = deleted;
  } else if (status.is_pro() && status["substate"] == failed) {
    report.state = JobState::failed;  // With no exit status if its node went down.
  }
}

inline void read_state(const Status& status, JobRecord& record) {
  const std::string_view state = status["job_state"];
  const auto is_one_of = [&](std::string_view letters) {
    return state.size() == 1 && contains(letters, state);
  };
  if (is_one_of("FXC")) {
    read_outcome(status, record);
  } else if (is_one_of("RESU")) {
    record.report.state = JobState::running;
  } else if (state == "M" && status["substate"] == finished) {
    record.report.state = JobState::unknown;  // It was moved to another server, and has ended there.
  } else if (state == "H" && contains(status["comment"], "too many failed attempts to run") &&
             contains(status["Hold_Types"], 's')) {
    mark_stuck(record, JobReason::launch_failure);
  } else if (is_one_of("QHWTM")) {
    record.report.state = JobState::pending;
  } else {
    record.is_understood = false;
  }
}

}  // namespace jobmeta::inline v0_2::detail::pbs
