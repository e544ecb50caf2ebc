#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"

// What clients do alike with commands and their answers.
namespace jobmeta::inline v0_2::detail {

using Phrases = std::initializer_list<std::string_view>;

inline Command with_ids(Command command, const JobQuery& query) {
  extend(command, query.ids);
  return command;
}

inline bool has_any(std::string_view text, Phrases phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view part) { return contains(text, part); });
}

/// The phrases are in lower case, and match in any.
inline bool says_any(const ProgramResult& result, Phrases phrases) {
  return has_any(lowered(result.errors + result.output), phrases);
}

/// Throws unless the program succeeded, or failed only for want of some jobs, which it says in one of the
/// `absences`. Its other complaints are the lines that start with `mark`; the rest may be a site's banner.
/// They count whatever the exit status, which can be 0 if another job was found.
inline void check_answer(const ProgramResult& result, Phrases absences, std::string_view mark) {
  for (const std::string_view line : split(result.errors, "\n")) {
    if (line.starts_with(mark) && !has_any(line, absences)) throw SchedulerError(result.failure());
  }
  if (!has_any(result.errors, absences) && !has_any(result.output, absences)) result.check();
}

inline SchedulerError unreadable(const ProgramResult& result) {
  return SchedulerError(cat({"cannot read the answer of ", result.program, ": ", result.words()}));
}

inline void mark_stuck(JobRecord& record, JobReason reason) {
  record.report.state = JobState::failed;
  record.report.reason = reason;
  record.is_stuck = true;
}

}  // namespace jobmeta::inline v0_2::detail
