#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"

namespace jobmeta::inline v0_2::detail::pbs {

inline std::optional<SeenId> read_id(std::string_view line) {
  std::string_view rest = line;
  if (take_while(rest, decimal_digits).empty() || !is_job_id(line)) return std::nullopt;
  skip(rest, "[]");
  if (!rest.empty() && !skip(rest, ".")) return std::nullopt;
  return SeenId{{std::string(line)}, contains_any(rest, letters)};
}

/// The value of a `name = value` line of `qstat -f`.
inline std::string_view attribute(std::string_view output, std::string_view name) {
  for (std::string_view line : split(output, "\n")) {
    if (equal_ignoring_case(trim(take_until(line, '=')), name)) return trim(line);
  }
  return {};
}

inline JobState status(const Connection& connection, const JobId& job) {
  // Only PBS Pro asks for -x, which to Torque would mean XML.
  Outcome answer = run(connection, {"qstat", "-f", job.id});
  if (answer.says("Job has finished")) answer = run(connection, {"qstat", "-x", "-f", job.id});
  if (answer.says("Unknown Job Id")) return JobState::unknown;
  const std::string output = answer.checked();
  const std::string_view state = attribute(output, "job_state");
  if (state != "F" && state != "C" && state != "X") {
    return StateWords{"", "", "", " Q H W T ", " R E S U B "}.merge(JobState::unknown, state);
  }
  const std::optional<int> code = parse_integer<int>(attribute(output, "exit_status"));
  if (code == 0) return JobState::completed;
  if (code && *code < 0) return JobState::failed;  // The server's own verdict, such as on a passed limit.
  const bool deleted = state == "C" ? code == 271 : attribute(output, "substate") == "91";
  if (deleted) return JobState::cancelled;
  return code ? JobState::failed : JobState::unknown;
}

inline Command cancel(const JobId& job) { return {"qdel", job.id}; }

inline constexpr Client pbspro_client{"pbspro", read_id, status, cancel};
inline constexpr Client torque_client{"torque", read_id, status, cancel};

}  // namespace jobmeta::inline v0_2::detail::pbs
