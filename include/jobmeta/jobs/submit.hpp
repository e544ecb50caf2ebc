#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/clients/table.hpp"
#include "jobmeta/script/computer.hpp"

// These run the scheduler's own programs, here or over the Computer's connection, each under its time limit.
// A failure is a SchedulerError with the program's message.
namespace jobmeta::inline v0_2 {
namespace detail {

inline const Client& scheduler_of(const Computer& computer) {
  if (computer.dialect() != nullptr) return choose("scheduler", computer.dialect()->name, clients);
  throw ValueError(
      cat({"nothing tells which scheduler this machine has; in a machine file, set scheduler to one of ",
           join(scheduler_names(), ", ")}));
}

/// The one job id in a submitter's output, among whatever a site prints around it.
inline std::optional<JobId> find_job_id(const Client& scheduler, std::string_view output) {
  std::optional<SeenId> best;
  bool is_ambiguous = false;
  for (const std::string_view line : split(output, "\n")) {
    const std::optional<SeenId> seen = scheduler.read_id(trim(line));
    if (!seen || (best && best->is_sure && !seen->is_sure)) continue;
    is_ambiguous = best && best->is_sure == seen->is_sure && (is_ambiguous || best->job != seen->job);
    best = seen;
  }
  return best && !is_ambiguous ? std::optional(best->job) : std::nullopt;
}

inline void check_job(const JobId& job) {
  if (!is_job_id(job.id) || !is_job_id(job.cluster.value_or("none"))) {
    throw ValueError(cat({"expected a job id, found ", excerpt(job.text())}));
  }
}

}  // namespace detail

/// Submits the text of a job script, once: a submission that seems to fail may have gone through.
inline JobId submit_script(const Computer& computer, std::string_view script) {
  const detail::Client& scheduler = detail::scheduler_of(computer);
  const ComputerOptions options = computer.options();
  Command command = detail::command_words(options.submitter);
  if (command.empty()) throw ValueError("the submitter is blank");
  const std::string program = command[0];
  if (scheduler.wrap_submitter != nullptr) command = scheduler.wrap_submitter(command, script);
  if (options.script_as_argument) {
    Command wrapper{"sh", "-c",
                    R"(file=$(mktemp "${TMPDIR:-/tmp}/jobXXXXXXXX") || exit; trap 'rm -f "$file"' EXIT; )"
                    R"(cat >"$file" && chmod u+x "$file" && "$@" "$file")",
                    "jobmeta"};
    detail::extend(wrapper, command);
    command = wrapper;
  }
  constexpr std::string_view caution =
      "\nThe job may have been submitted all the same: look at the queue before you try again.";
  detail::Outcome outcome;
  try {
    outcome = detail::run(options.connection, command, script, program);
  } catch (const detail::NoOutcome& error) {
    throw SchedulerError(detail::cat({error.what(), caution}));
  }
  const std::optional<JobId> job = detail::find_job_id(scheduler, outcome.output);
  if (outcome.ok() && job) return *job;
  if (outcome.ok()) {
    throw SchedulerError(
        detail::cat({outcome.program, " did not print one job id: ", outcome.words(), caution}));
  }
  const bool is_doubtful = job || (outcome.status == detail::ssh_failure && !options.connection.host.empty());
  throw SchedulerError(detail::cat({outcome.failure(), is_doubtful ? caution : ""}));
}

/// Submits `computer.script(settings, command)`.
inline JobId submit(const Computer& computer, const Settings& settings = {}, const Command& command = {}) {
  return submit_script(computer, computer.script(settings, command));
}

inline JobState status(const Computer& computer, const JobId& job) {
  detail::check_job(job);
  return detail::scheduler_of(computer).status(computer.options().connection, job);
}

/// Waits until the job has ended, or `limit` has passed, and returns its state then. It asks ever more
/// rarely, and rides out a few failures in a row.
inline JobState wait(const Computer& computer, const JobId& job,
                     std::optional<std::chrono::seconds> limit = {}) {
  using Clock = std::chrono::steady_clock;
  using std::chrono::milliseconds;
  constexpr int most_failures = 5;
  constexpr milliseconds longest_pause(30000);
  const Clock::time_point start = Clock::now();
  Clock::time_point last_seen = start;
  JobState state = JobState::unknown;
  for (int failures = 0;;) {
    try {
      state = status(computer, job);
      failures = 0;
      if (is_active(state)) last_seen = Clock::now();
      const bool is_lost = Clock::now() - last_seen >= detail::scheduler_of(computer).record_delay;
      if (!is_active(state) && (state != JobState::unknown || is_lost)) return state;
    } catch (const SchedulerError&) {
      if (++failures == most_failures) throw;
    }
    const auto elapsed = std::chrono::duration_cast<milliseconds>(Clock::now() - start);
    if (limit && elapsed >= *limit) return state;
    milliseconds pause = std::min(elapsed / 8 + milliseconds(100 + 1000 * failures), longest_pause);
    if (limit) pause = std::min(pause, milliseconds(*limit) - elapsed);
    detail::sleep_for(pause);
  }
}

/// Cancels the job, and returns `cancelled`, or the state in which it had already ended. A job that is still
/// in the queue after ten seconds is reported as it is.
inline JobState cancel(const Computer& computer, const JobId& job) {
  const JobState before = status(computer, job);
  if (before == JobState::unknown) return before;
  // Even after a failure: Grid Engine keeps a job that could not start in the queue.
  const detail::Outcome outcome =
      detail::run(computer.options().connection, detail::scheduler_of(computer).cancel(job));
  if (!is_active(before)) return before;
  JobState after = status(computer, job);
  if (is_active(after)) outcome.checked();
  for (int tries = 0; is_active(after) && tries < 20; ++tries) {
    detail::sleep_for(std::chrono::milliseconds(500));
    after = status(computer, job);
  }
  return after == JobState::completed || is_active(after) || !outcome.ok() ? after : JobState::cancelled;
}

}  // namespace jobmeta::inline v0_2
