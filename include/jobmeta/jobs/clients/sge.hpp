#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"

namespace jobmeta::inline v0_2::detail::sge {

inline std::optional<SeenId> read_id(std::string_view line) {
  const bool is_sure = skip(line, "Your job ") || skip(line, "Your job-array ");
  JobId job{std::string(take_while(line, decimal_digits))};
  if (skip(line, ".")) {
    const auto take_index = [&](std::string_view before) {
      return skip(line, before) ? parse_integer<std::size_t>(take_while(line, decimal_digits)).value_or(0)
                                : 0;
    };
    const std::size_t first = take_index("");
    const std::size_t last = take_index("-");
    const std::size_t step = take_index(":");
    if (step == 0 || last < first) return std::nullopt;
    job.elements = (last - first) / step + 1;
  }
  if (job.id.empty() || (is_sure ? !line.starts_with(" (") : !line.empty())) return std::nullopt;
  return SeenId{job, is_sure};
}

/// From the accounting records, which come one for each array element, a little after it ends.
inline JobState recorded_state(std::string_view records, const JobId& job) {
  std::size_t scripts = 0;
  bool failed = false;
  for (const std::string_view line : split(records, "\n")) {
    const auto words = split(line);
    if (words.size() < 2 || (words[0] != "failed" && words[0] != "exit_status")) continue;
    if (words[0] == "exit_status") ++scripts;
    failed |= words[1] != "0";
  }
  if (failed) return JobState::failed;
  return scripts >= job.elements.value_or(1) ? JobState::completed : JobState::unknown;
}

inline void check_numeric(const JobId& job) {
  // qdel and qacct would take anything else for a name or a pattern.
  if (!is_digits(job.id)) {
    throw ValueError(cat({"expected a Grid Engine job number, found ", excerpt(job.id)}));
  }
}

inline JobState status(const Connection& connection, const JobId& job) {
  check_numeric(job);
  const std::string queue = run(connection, {"qstat", "-u", "*"}).checked();
  JobState state = JobState::unknown;
  for (const std::string_view line : split(queue, "\n")) {
    const auto columns = split(line);
    if (columns.size() < 5 || columns[0] != job.id) continue;
    const std::string_view code = columns[4];
    const JobState element = contains(code, 'E')   ? JobState::failed
                             : contains(code, 'q') ? JobState::pending
                                                   : JobState::running;
    state = element > state ? element : state;
  }
  if (state != JobState::unknown) return state;
  // -m leaves out the tasks that a job started on other nodes. Not every Grid Engine has it.
  Outcome records = run(connection, {"qacct", "-m", "-j", job.id});
  if (records.says("usage:")) records = run(connection, {"qacct", "-j", job.id});
  if (records.says("not found") || records.says("no jobs running since startup")) return JobState::unknown;
  return recorded_state(records.checked(), job);
}

inline Command cancel(const JobId& job) {
  check_numeric(job);
  return {"qdel", job.id};
}

inline constexpr Client client{"sge", read_id, status, cancel, nullptr, std::chrono::seconds(60)};

}  // namespace jobmeta::inline v0_2::detail::sge
