#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/slurm/text.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"

// A row of squeue or sacct, and the record that it makes.
namespace jobmeta::inline v0_2::detail::slurm {

struct StateWord {
  std::string_view word;
  JobState state;
  std::optional<JobReason> reason{};
};

inline constexpr auto state_words = std::to_array<StateWord>({
    {"PENDING", JobState::pending},
    {"RUNNING", JobState::running},
    {"COMPLETED", JobState::completed},
    {"FAILED", JobState::failed},
    {"CANCELLED", JobState::cancelled, JobReason::cancelled},
    {"TIMEOUT", JobState::failed, JobReason::time_limit},
    {"DEADLINE", JobState::failed, JobReason::time_limit},
    {"OUT_OF_MEMORY", JobState::failed, JobReason::out_of_memory},
    {"NODE_FAIL", JobState::failed, JobReason::node_failure},
    {"BOOT_FAIL", JobState::failed, JobReason::node_failure},
    {"LAUNCH_FAILED", JobState::failed, JobReason::launch_failure},
    {"RECONFIG_FAIL", JobState::failed, JobReason::node_failure},
    {"PREEMPTED", JobState::failed},
    {"REVOKED", JobState::unknown},  // Another cluster of the federation has taken it.
    {"COMPLETING", JobState::running},
    {"SUSPENDED", JobState::running},
    {"STOPPED", JobState::running},
    {"RESIZING", JobState::running},
    {"SIGNALING", JobState::running},
    {"STAGE_OUT", JobState::running},
    {"CONFIGURING", JobState::pending},
    {"EXPEDITING", JobState::pending},
    {"POWER_UP_NODE", JobState::pending},
    {"REQUEUED", JobState::pending},
    {"REQUEUE_FED", JobState::pending},
    {"REQUEUE_HOLD", JobState::pending},
    {"RESV_DEL_HOLD", JobState::pending},
    {"SPECIAL_EXIT", JobState::pending},
});

/// The columns of either program. What it does not print is empty.
struct Row {
  std::string_view job, array, index, state, reason, exit_code, start, end, time_limit, hosts, batch_host,
      dependency, user, name, directory, output, error;
};

/// A column's name for the program, and its place in a Row.
struct Column {
  std::string_view name;
  std::string_view Row::*place;
};

/// Control characters end the fields, because names and paths may hold anything else.
inline constexpr char field_end = '\x1f';

/// Removes the next row from `text`. A site's banner before it has no field's end, and is skipped.
template <std::size_t size>
std::optional<Row> take_row(std::string_view& text, const std::array<Column, size>& columns) {
  if (!contains(text, field_end)) return std::nullopt;
  text.remove_prefix(text.rfind('\n', text.find(field_end)) + 1);
  Row row;
  for (const Column& column : columns) row.*column.place = take_until(text, field_end);
  if (!text.starts_with('\n') || !is_digits(row.job)) {
    throw SchedulerError(cat({"cannot read what Slurm says of job ", excerpt(row.job)}));
  }
  return row;
}

inline bool has_value(std::string_view field) {
  return !field.empty() && !is_one_of(field, {"N/A", "n/a", "(null)", "None", "None assigned"});
}

/// squeue prints the status of wait(2) up to 22.05, and later `code:signal` as sacct does.
inline void read_exit_code(JobReport& report, std::string_view text) {
  constexpr int failed_launch = 53;  // What is left of the daemon's own error number.
  constexpr int after_signal = 128;
  const bool is_pair = contains(text, ':');
  const auto number = parse_integer<int>(take_until(text, ':'));
  if (!number) return;
  const int code = is_pair ? *number : *number / 256;
  const int signal = is_pair ? parse_integer<int>(text).value_or(0) : *number % 128;
  if (signal == failed_launch || (signal != 0 && code != 0)) {
    report.reason = JobReason::launch_failure;
  } else if (signal != 0 || code != 0) {
    report.set_exit_status(signal != 0 ? after_signal + signal : code);
  }
}

inline void read_state(JobRecord& record, const Row& row) {
  JobReport& report = record.report;
  report.words = has_value(row.reason) ? cat({row.state, ", ", row.reason}) : std::string(row.state);
  const std::string_view word = row.state.substr(0, row.state.find(' '));  // `CANCELLED by 1000`.
  const auto known = std::find_if(state_words.begin(), state_words.end(),
                                  [&](const StateWord& candidate) { return candidate.word == word; });
  record.is_understood = known != state_words.end();
  if (!record.is_understood) return;

  if (word == "FAILED") read_exit_code(report, row.exit_code);
  report.state = known->state;
  if (known->reason) report.reason = known->reason;
  if (report.state == JobState::completed) report.exit_code = 0;
  if (row.reason == "DependencyNeverSatisfied" && report.state == JobState::pending) {
    mark_stuck(record, JobReason::dependency);
  } else if (row.reason == "DependencyNeverSatisfied" && report.state == JobState::cancelled) {
    report.reason = JobReason::dependency;
  }
}

inline void read_paths(JobReport& report, const Row& row) {
  const bool is_element = has_value(row.index);
  const bool is_one = !is_element || is_digits(row.index);
  const bool has_own_number = !is_element || (is_one && report.state != JobState::pending);
  // A job without a name is shown as `sbatch`, but that is not what %x gives.
  const PathFacts facts{.job = has_own_number ? row.job : "",
                        .array = row.array,
                        .index = is_element ? (is_one ? row.index : "") : no_index,
                        .name = row.name == "sbatch" ? "" : row.name,
                        .user = row.user,
                        .host = has_value(row.batch_host) ? row.batch_host : "",
                        .directory = row.directory};
  // For want of a name, older releases show that of a plain job, even for an element.
  const std::string usual = cat({row.directory, "/slurm-", row.job, ".out"});
  if (has_value(row.output) && row.output != usual) {
    report.output = real_path(row.output, facts);
  } else {
    report.output = is_element ? real_path("slurm-%A_%a.out", facts) : usual;
  }
  const bool has_own_file = has_value(row.error) && row.error != row.output;
  report.error = has_own_file ? real_path(row.error, facts) : report.output;
}

inline void read_dependency(JobRecord& record, std::string_view text) {
  const std::vector<Condition> conditions = conditions_in(text);
  record.one_is_enough = needs_only_one(text);
  for (const Condition& condition : conditions) {
    // One element of an array may be free to start although the array is stuck.
    if (condition.kind == "aftercorr" && !record.one_is_enough) continue;
    if (!condition.has_failed) record.waits_for.push_back(condition.job);
    if (condition.kind == "afterok") record.must_succeed.push_back(condition.job);
  }
}

inline JobRecord record_of(const Row& row) {
  JobRecord record{.report = {.id = {std::string(row.array)}, .name = std::string(row.name)}};
  JobReport& report = record.report;
  if (has_value(row.index)) record.elements = Indices::parse(row.index);
  read_state(record, row);
  // DEADLINE is about a date, and the times of a job that has not ended are estimates.
  if (row.state != "DEADLINE") report.time_limit = parse_time_limit(row.time_limit);
  if (has_value(row.hosts)) {
    report.hosts = row.hosts;
    report.started = parse_epoch(row.start);
  }
  if (!is_active(report.state) && !record.is_stuck) report.ended = parse_epoch(row.end);
  if (report.state == JobState::pending) read_dependency(record, row.dependency);
  return record;
}

}  // namespace jobmeta::inline v0_2::detail::slurm
