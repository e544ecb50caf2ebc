#pragma once

#include <concepts>
#include <csignal>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/announcement.hpp"
#include "jobmeta/jobs/detail/keeper.hpp"
#include "jobmeta/jobs/detail/site.hpp"
#include "jobmeta/script/computer.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Runs its arguments with one more: a temporary file that holds its input.
inline constexpr std::string_view pass_as_file = R"bash(file=$(mktemp "${TMPDIR:-/tmp}/jobXXXXXXXX") || exit
trap 'rm -f "$file"' EXIT
cat >"$file" && chmod u+x "$file" && "$@" "$file"
)bash";

inline SchedulerError doubtful_submission(std::string_view problem) {
  return SchedulerError(
      cat({problem,
           "\nThe job may have been submitted all the same: look at the queue before you try again."}),
      SchedulerError::Submission::may_have_gone_through);
}

/// The job is in the queue by now, so nothing that goes wrong here may cost the caller its id.
inline void note_submission(Site& site, const Submission& submission, const Journal::Place& place,
                            const std::string& token) {
  JournalEntry entry{token, place.time, submission.job, place.site};
  try {
    entry.plan = site.client->plan(submission);
    for (std::optional<std::string>* path : {&entry.plan.output, &entry.plan.error}) {
      if (*path && !(*path)->starts_with('/')) *path = cat({place.directory, "/", **path});
    }
    site.journal.add_submission(place, submission_line(entry, site.client->address(entry.id.id)));
  } catch (const Error&) {
    return;
  }
}

}  // namespace detail

/// Submits the text of a job script, once. Throws SchedulerError, which tells whether the job may have gone
/// through all the same.
inline JobId submit_script(const Computer& computer, std::string_view script) {
  const ComputerOptions options = computer.options();
  detail::Site site(computer);
  const JobClient& client = *site.client;
  const Command submitter = detail::command_words(options.submitter);
  if (submitter.empty()) throw ValueError("the submitter is blank");
  std::optional<detail::IdPattern> pattern;
  if (!options.id_pattern.empty()) pattern.emplace(options.id_pattern);

  Invocation invocation = client.submit_command(submitter, script);
  if (invocation.name.empty()) invocation.name = submitter[0];
  if (options.script_as_argument) {
    invocation.command.insert(invocation.command.begin(),
                              {"bash", "--norc", "-p", "-c", std::string(detail::pass_as_file), "jobmeta"});
  }
  const std::string token = detail::random_word();
  // A failure to connect should name the submitter.
  if (!site.shell.can_be_spared() || !site.journal.is_kept()) site.shell.connect(invocation.name);
  const std::optional<detail::Journal::Place> place = site.journal.prepare();
  if (place) {
    client.check_directory(place->directory);
    // A program that changes its folder leaves its own PWD stale.
    invocation.set.push_back("PWD=" + place->directory);
  }
  const ClientTraits traits = client.traits();
  const bool needs_keeper = place && traits.keeps_exit_status;
  invocation.input =
      needs_keeper ? detail::with_keeper(script, traits, place->inbox, token) : std::string(script);

  ProgramResult result;
  try {
    result = site.shell.submit(invocation);
  } catch (const detail::NoOutcome& error) {
    throw detail::doubtful_submission(error.what());
  }
  const std::optional<JobId> job = detail::find_job_id(client, pattern, result.output);
  if (!result.ok()) {
    const bool was_killed = result.status > 128 && result.status <= 128 + SIGTERM;
    if (job || was_killed || client.may_have_gone_through(result)) {
      throw detail::doubtful_submission(result.failure());
    }
    throw SchedulerError(result.failure() + client.advice(result));
  }
  if (!job) {
    throw detail::doubtful_submission(
        detail::cat({result.program, " did not print one job id: ", result.words()}));
  }
  if (place) {
    const Submission submission{
        *job, submitter, script, result.output, options.script_as_argument, place->variables};
    detail::note_submission(site, submission, *place, token);
  }
  return *job;
}

/// Submits `computer.script(settings, command)`. Throws ValueError if that would run nothing.
inline JobId submit(const Computer& computer, const Settings& settings = {}, const Command& command = {}) {
  const std::string script = computer.script(settings, command);
  if (command.empty() && !computer.runs_something(settings)) {
    throw ValueError("the job would run nothing: give it a command, which on the command line goes after --");
  }
  return submit_script(computer, script);
}

/// The same with several steps.
template <std::same_as<Steps> Several>
JobId submit(const Computer& computer, const Settings& settings, const Several& steps) {
  return steps.empty() ? submit(computer, settings)
                       : submit_script(computer, computer.script(settings, steps));
}

}  // namespace jobmeta::inline v0_2
