#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"

namespace jobmeta::inline v0_2::detail::flux {

inline std::optional<SeenId> read_id(std::string_view line) {
  std::string_view rest = line;
  const bool is_sure = skip(rest, "ƒ");
  const bool is_base58 = (is_sure || skip(rest, "f")) && !rest.empty() && is_alphanumeric_or(rest, "") &&
                         !contains_any(rest, "0OIl");
  if (!is_job_id(line) || (!is_base58 && !is_digits(line))) return std::nullopt;
  return SeenId{{std::string(line)}, is_sure};
}

inline JobState status(const Connection& connection, const JobId& job) {
  constexpr StateWords words{" COMPLETED ", " CANCELED ", " FAILED TIMEOUT ",
                             " NEW DEPEND PRIORITY SCHED PENDING ", " RUN RUNNING CLEANUP "};
  const Outcome answer = run(connection, {"flux", "jobs", "-n", "-o", "{status}", job.id});
  if (contains(answer.errors, "JobID") && contains(answer.errors, "unknown")) return JobState::unknown;
  return words.of_lines(answer.checked());
}

inline Command cancel(const JobId& job) { return {"flux", "cancel", job.id}; }

inline constexpr Client client{"flux", read_id, status, cancel};

}  // namespace jobmeta::inline v0_2::detail::flux
