#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"

// The output of `bjobs -o`, as the manuals of LSF 10.1 describe it.
namespace jobmeta::inline v0_2::detail::lsf {

/// Those with a user's text come last, where a delimiter in them cannot move the others.
inline constexpr std::array<std::string_view, 11> columns{
    "jobid",       "jobindex", "stat",        "exit_code",  "exit_reason", "exec_host",
    "pend_reason", "exec_cwd", "output_file", "error_file", "job_name"};
inline constexpr std::size_t certain_columns = 7;
inline constexpr char delimiter = '^';

inline std::string format() { return cat({join(columns, " "), " delimiter='"}) + delimiter + "'"; }

/// Nothing for a line of a banner.
inline std::optional<Fields> read_row(std::string_view line) {
  const auto count = static_cast<std::size_t>(std::count(line.begin(), line.end(), delimiter)) + 1;
  if (count < columns.size()) return std::nullopt;
  Fields row;
  for (std::size_t i = 0; i < (count == columns.size() ? count : certain_columns); ++i) {
    const std::string_view value = trim(take_until(line, delimiter));
    if (!value.empty() && value != "-") row.add(columns[i], value);
  }
  return is_digits(row["jobid"]) ? std::optional(row) : std::nullopt;
}

inline std::optional<JobReason> reason_of(std::string_view termination) {
  constexpr std::array<Meaning<JobReason>, 18> reasons{{{"TERM_OWNER", JobReason::cancelled},
                                                        {"TERM_ADMIN", JobReason::cancelled},
                                                        {"TERM_FORCE_OWNER", JobReason::cancelled},
                                                        {"TERM_FORCE_ADMIN", JobReason::cancelled},
                                                        {"TERM_BUCKET_KILL", JobReason::cancelled},
                                                        {"TERM_RUNLIMIT", JobReason::time_limit},
                                                        {"TERM_CPULIMIT", JobReason::time_limit},
                                                        {"TERM_DEADLINE", JobReason::time_limit},
                                                        {"TERM_MEMLIMIT", JobReason::out_of_memory},
                                                        {"TERM_SWAP", JobReason::out_of_memory},
                                                        {"TERM_ZOMBIE", JobReason::node_failure},
                                                        {"TERM_RC", JobReason::node_failure},
                                                        {"TERM_CWD_NOTEXIST", JobReason::launch_failure},
                                                        {"TERM_PRE_EXEC_FAIL", JobReason::launch_failure},
                                                        {"TERM_CSM_ALLOC", JobReason::launch_failure},
                                                        {"TERM_DATA", JobReason::launch_failure},
                                                        {"TERM_ORPHAN_SYSTEM", JobReason::dependency},
                                                        {"TERM_EXTERNAL_SIGNAL", JobReason::signal}}};
  return meaning_of(take_until(termination, ':'), reasons);
}

inline void read_state(const Fields& row, JobRecord& record) {
  constexpr std::array<Meaning<JobState>, 12> states{{{"PEND", JobState::pending},
                                                      {"FWD_PEND", JobState::pending},
                                                      {"PROV", JobState::pending},
                                                      {"PSUSP", JobState::pending},
                                                      {"WAIT", JobState::pending},
                                                      {"RUN", JobState::running},
                                                      {"USUSP", JobState::running},
                                                      {"SSUSP", JobState::running},
                                                      {"UNKWN", JobState::running},
                                                      {"DONE", JobState::completed},
                                                      {"EXIT", JobState::failed},
                                                      {"ZOMBI", JobState::failed}}};
  const std::optional<JobState> state = meaning_of(row["stat"], states);
  JobReport& report = record.report;
  record.is_understood = state.has_value();
  report.state = state.value_or(JobState::unknown);
  if (state == JobState::completed) report.set_exit_status(0);
  if (state == JobState::pending && contains(row["pend_reason"], "invalid or never satisfied")) {
    mark_stuck(record, JobReason::dependency);
  }
  if (state != JobState::failed) return;
  if (const auto code = parse_integer<int>(row["exit_code"]); code > 0) report.set_exit_status(*code);
  if (row["stat"] == "ZOMBI") report.reason = JobReason::node_failure;
  if (const std::optional<JobReason> reason = reason_of(row["exit_reason"])) report.reason = reason;
  if (report.reason == JobReason::cancelled) report.state = JobState::cancelled;
}

inline std::optional<std::string> file_of(const Fields& row, std::string_view column) {
  std::string path = with_replaced(with_replaced(row[column], "%J", row["jobid"]), "%I", row["jobindex"]);
  if (path.empty() || path.ends_with('/') || contains(path, '%')) return std::nullopt;
  if (!path.starts_with('/')) path = cat({row["exec_cwd"], "/", path});
  const bool is_placed = row[column].starts_with('/') || row["exec_cwd"].starts_with('/');
  return is_placed ? std::optional(path) : std::nullopt;
}

inline JobRecord record_of(const Fields& row) {
  JobRecord record;
  JobReport& report = record.report;
  report.id = {std::string(row["jobid"])};
  std::string_view name = row["job_name"];
  if (const auto index = parse_integer<int>(row["jobindex"]); index > 0) {
    record.elements = {*index};
    name = name.substr(0, name.rfind('['));
  }
  if (!name.empty()) report.name = name;
  report.words = row["stat"];
  for (const std::string_view why : {row["exit_reason"], row["pend_reason"]}) {
    if (!why.empty()) append(report.words, {" (", why, ")"});
  }
  report.output = file_of(row, "output_file");
  report.error = row.has("error_file") ? file_of(row, "error_file") : report.output;
  std::vector<std::string_view> hosts = split(row["exec_host"], ":");  // Such as 4*a:b.
  for (std::string_view& host : hosts) host.remove_prefix(host.find('*') + 1);
  report.hosts = host_list(hosts);
  read_state(row, record);
  return record;
}

}  // namespace jobmeta::inline v0_2::detail::lsf
