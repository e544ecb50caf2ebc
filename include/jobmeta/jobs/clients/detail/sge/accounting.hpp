#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"

// The output of Grid Engine's `qacct -j`, which has a record for each run of a job or of an element.
namespace jobmeta::inline v0_2::detail::sge {

inline std::vector<Fields> read_runs(const ProgramResult& result) {
  std::vector<Fields> runs;
  for (std::string_view line : result.lines()) {
    if (line.starts_with("==========")) {
      runs.emplace_back();
    } else if (!runs.empty()) {
      const std::string_view name = take_until(line, ' ');
      runs.back().add(name, trim(line));
    }
  }
  return runs;
}

/// The number at the start of `137 (Killed)` or `26 : opening input/output file`.
inline std::optional<int> leading_number(std::string_view text) {
  return parse_integer<int>(take_while(text, decimal_digits));
}

/// What the job asked for with -l. Its queue may have had limits of its own.
inline std::string_view requested(const Fields& run, std::string_view resource) {
  return value_in(split(run["category"]), resource);
}

/// Grid Engine says at most that some limit was enforced, so this compares what was used with what was asked.
inline std::optional<JobReason> limit_reached(const Fields& run) {
  const std::optional<int> seconds = leading_number(run["ru_wallclock"]);
  for (const std::string_view resource : {"h_rt", "s_rt"}) {
    const std::optional<std::chrono::seconds> limit = parse_limit(requested(run, resource));
    if (limit && seconds >= limit->count()) return JobReason::time_limit;
  }
  const std::optional<Rational> for_each_slot = parse_size(requested(run, "h_vmem"));
  const std::optional<Rational> used = parse_size(run["maxvmem"]);
  if (for_each_slot && used && *used >= *for_each_slot * leading_number(run["slots"]).value_or(1)) {
    return JobReason::out_of_memory;
  }
  return std::nullopt;
}

/// The values of `failed` are those of sge_status(5).
inline void read_outcome(const Fields& run, int failed, int status, JobReport& report) {
  constexpr std::array before_the_script{1,  3,  4,  5,  6,  7,  8,  9,  10, 11, 26,
                                         27, 28, 29, 31, 32, 33, 34, 35, 36, 38};
  constexpr std::array will_run_again{24, 25};
  const auto is_among = [failed](const auto& codes) {
    return std::find(codes.begin(), codes.end(), failed) != codes.end();
  };
  if (is_among(will_run_again)) return;  // The record of the next run is yet to come.
  if (is_among(before_the_script)) {
    report.reason = JobReason::launch_failure;
  } else if (failed == 0 || status != 0) {
    report.set_exit_status(status);
  }
  if (failed == 0) return;
  report.state = JobState::failed;
  if (const std::optional<JobReason> limit = limit_reached(run); limit && report.signal)
    report.reason = limit;
}

inline JobRecord finished_job(const Fields& run) {
  JobRecord record;
  JobReport& report = record.report;
  report.id = {std::string(run["jobnumber"])};
  if (const auto index = parse_integer<int>(run["taskid"]); index > 0) record.elements = {*index};
  report.name = run["jobname"];
  report.words = cat(
      {"failed ", join(split(run["failed"]), " "), ", exit_status ", join(split(run["exit_status"]), " ")});
  report.time_limit = parse_limit(requested(run, "h_rt"));
  report.started = parse_utc(run["start_time"]);
  report.ended = parse_utc(run["end_time"]);
  if (run["slots"] == "1" && run.has("hostname")) report.hosts = run["hostname"];
  const std::optional<int> failed = leading_number(run["failed"]);
  const std::optional<int> status = leading_number(run["exit_status"]);
  record.is_understood = failed && status;
  if (record.is_understood) read_outcome(run, *failed, *status, report);
  return record;
}

inline std::vector<JobRecord> finished_jobs(const ProgramResult& result) {
  // A shell says "qacct: not found".
  const bool has_none =
      (result.says("error: job") && result.says("not found")) || result.says("no jobs running since startup");
  if (!has_none) result.check();
  std::vector<JobRecord> records;
  for (const Fields& run : read_runs(result)) {
    // The tasks that a parallel job started on other hosts have records too.
    const bool is_task = run.has("pe_taskid") && run["pe_taskid"] != "NONE";
    if (is_digits(run["jobnumber"]) && !is_task) records.push_back(finished_job(run));
  }
  return records;
}

}  // namespace jobmeta::inline v0_2::detail::sge
