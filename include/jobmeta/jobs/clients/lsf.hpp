#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"

namespace jobmeta::inline v0_2::detail::lsf {

inline std::optional<SeenId> read_id(std::string_view line) {
  const std::string_view id = skip(line, "Job <") ? take_while(line, decimal_digits) : "";
  if (id.empty() || !line.starts_with("> is submitted")) return std::nullopt;
  return SeenId{{std::string(id)}, true};
}

inline JobState status(const Connection& connection, const JobId& job) {
  constexpr StateWords words{" DONE ", " KILLED ", " EXIT ZOMBI ", " PEND PROV PSUSP WAIT ",
                             " RUN USUSP SSUSP UNKWN "};
  const Outcome answer = run(connection, {"bjobs", "-noheader", "-o", "stat exit_reason", job.id});
  if (answer.says("is not found")) return JobState::unknown;
  const std::string output = answer.checked();
  JobState state = JobState::unknown;
  for (std::string_view line : split(output, "\n")) {
    const std::string_view word = take_until(line, ' ');
    const bool killed = word == "EXIT" && (contains(line, "OWNER") || contains(line, "ADMIN"));
    state = words.merge(state, killed ? "KILLED" : word);
  }
  return state;
}

inline Command cancel(const JobId& job) {
  if (job.id.find_first_not_of('0') == npos) throw ValueError("to bkill, job 0 means all of your jobs");
  return {"bkill", job.id};
}

inline constexpr Client client{"lsf", read_id, status, cancel};

}  // namespace jobmeta::inline v0_2::detail::lsf
