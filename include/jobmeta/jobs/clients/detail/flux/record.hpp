#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"

// The output of `flux jobs`.
namespace jobmeta::inline v0_2::detail::flux {

inline constexpr std::array<std::string_view, 12> columns{
    "id.f58",         "id.words", "status",    "waitstatus", "exception.type", "exception.severity",
    "exception.note", "t_run",    "t_cleanup", "duration",   "nodelist",       "name"};

// A name or a note can have any text and several lines, so control characters part the records and fields.
inline constexpr char record_start = '\x02';
inline constexpr char field_end = '\x03';

inline std::string format() {
  std::string text(1, record_start);
  for (const std::string_view column : columns) text += cat({"{", column, "}"}) + field_end;
  return text;
}

inline std::vector<Fields> read_rows(std::string_view output) {
  std::vector<Fields> rows;
  for (take_until(output, record_start); !output.empty();) {
    std::string_view text = take_until(output, record_start);
    Fields& row = rows.emplace_back();
    for (const std::string_view column : columns) row.add(column, take_until(text, field_end));
  }
  return rows;
}

/// The whole seconds in `1798889949.91`. Flux writes 0 for none.
inline std::optional<std::chrono::seconds> seconds_in(std::string_view text) {
  const std::optional<std::int64_t> seconds = parse_integer<std::int64_t>(take_until(text, '.'));
  return seconds > 0 ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

/// The cause that an exception of this type names.
inline std::optional<JobReason> reason_of(std::string_view exception) {
  constexpr std::array<Meaning<JobReason>, 7> reasons{{{"cancel", JobReason::cancelled},
                                                       {"timeout", JobReason::time_limit},
                                                       {"dependency", JobReason::dependency},
                                                       {"node-failure", JobReason::node_failure},
                                                       {"alloc", JobReason::launch_failure},
                                                       {"prolog", JobReason::launch_failure},
                                                       {"exec", JobReason::launch_failure}}};
  return meaning_of(exception, reasons);
}

inline void read_outcome(const Fields& row, JobReport& report) {
  // The status is that of waitpid().
  if (const std::optional<int> status = parse_integer<int>(row["waitstatus"])) {
    const int signal_number = *status % 128;
    report.set_exit_status(signal_number != 0 ? 128 + signal_number : *status / 256);
  }
  if (row["status"] == "COMPLETED") return;
  // Flux also raises `exec` when a job that was running is killed.
  const bool was_killed = row["exception.type"] == "exec" && report.signal;
  const bool is_fatal = row["exception.severity"] == "0";
  const std::optional<JobReason> reason = reason_of(row["exception.type"]);
  if (reason && is_fatal && !was_killed) report.reason = reason;
}

inline JobRecord record_of(const Fields& row) {
  constexpr std::array<Meaning<JobState>, 12> states{{{"NEW", JobState::pending},
                                                      {"DEPEND", JobState::pending},
                                                      {"PRIORITY", JobState::pending},
                                                      {"SCHED", JobState::pending},
                                                      {"PENDING", JobState::pending},
                                                      {"RUN", JobState::running},
                                                      {"RUNNING", JobState::running},
                                                      {"CLEANUP", JobState::running},
                                                      {"COMPLETED", JobState::completed},
                                                      {"CANCELED", JobState::cancelled},
                                                      {"FAILED", JobState::failed},
                                                      {"TIMEOUT", JobState::failed}}};
  const std::optional<JobState> state = meaning_of(row["status"], states);
  JobRecord record{.is_understood = state.has_value()};
  JobReport& report = record.report;
  report.id = {std::string(row["id.f58"])};
  report.name = row["name"];
  report.words = row["status"];
  if (!row["exception.note"].empty()) append(report.words, {" (", row["exception.note"], ")"});
  report.time_limit = seconds_in(row["duration"]);
  if (const auto start = seconds_in(row["t_run"])) report.started = std::chrono::sys_seconds(*start);
  if (!row["nodelist"].empty()) report.hosts = row["nodelist"];
  if (state && !is_active(*state)) {
    read_outcome(row, report);
    if (const auto end = seconds_in(row["t_cleanup"])) report.ended = std::chrono::sys_seconds(*end);
  }
  report.state = state.value_or(JobState::unknown);
  return record;
}

}  // namespace jobmeta::inline v0_2::detail::flux
