#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/jobs/clients/detail/pbs/outcome.hpp"
#include "jobmeta/jobs/clients/detail/pbs/status.hpp"

// The record of a job on PBS Pro or Torque.
namespace jobmeta::inline v0_2::detail::pbs {

/// The stream, `o` or `e`, whose file `stream` goes to.
inline char joined_stream(char stream, std::string_view join) {
  return join == "oe" || join == "eo" ? join.front() : stream;
}

/// A stream that is kept, and not written directly, stays in the home folder on the job's node.
inline bool is_kept(char stream, std::string_view keep) {
  return contains(keep, stream) && !contains(keep, 'd');
}

/// The file that `[host:]path` means. One with a variable is unknown: Torque fills it in, and PBS Pro
/// does not.
inline std::optional<std::string> known_path(std::string_view path, std::string_view index) {
  std::string file = with_replaced(path.substr(path.find(':') + 1), "^array_index^", index);
  if (file.empty() || contains(file, '$') || file.ends_with('/')) return std::nullopt;
  return file;
}

inline std::optional<std::string> stream_path(const Status& status, char stream) {
  stream = joined_stream(stream, status["Join_Path"]);
  if (is_kept(stream, status["Keep_Files"])) return std::nullopt;
  return known_path(status[stream == 'o' ? "Output_Path" : "Error_Path"],
                    cat({status.id.element.value_or(0)}));
}

/// The jobs in the conditions of `afterok:5.head@head:6.head@head,beforeany:9.head@head` that start with
/// `kind`.
inline std::vector<std::string> jobs_in(std::string_view conditions, std::string_view kind) {
  std::vector<std::string> jobs;
  for (std::string_view condition : split(conditions, ",")) {
    if (!take_until(condition, ':').starts_with(kind)) continue;
    for (std::string_view job : split(condition, ":")) {
      if (Id::parse(job)) jobs.emplace_back(take_until(job, '@'));
    }
  }
  return jobs;
}

inline JobRecord record_of(const Status& status) {
  JobRecord record;
  JobReport& report = record.report;
  report.id = {status.id.whole()};
  std::string_view name = status["Job_Name"];
  if (status.id.element) {
    record.elements = {*status.id.element};
    // Torque adds the index to an element's name.
    const std::string suffix = cat({"-", *status.id.element});
    if (!status.is_pro() && name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  if (!name.empty()) report.name = name;
  report.words = status.attributes.has("job_state") ? status["job_state"] : "(no job_state)";
  if (!status.exit_status().empty() && !status.is_made_up())
    append(report.words, {" ", status.exit_status()});
  if (!status["comment"].empty()) append(report.words, {" (", status["comment"], ")"});
  report.output = stream_path(status, 'o');
  report.error = stream_path(status, 'e');
  report.time_limit = parse_limit(status["Resource_List.walltime"]);
  read_state(status, record);
  if (report.state == JobState::pending) {
    record.waits_for = jobs_in(status["depend"], "after");
    record.must_succeed = jobs_in(status["depend"], "afterok");

  } else if (!status.is_made_up()) {
    report.started = parse_utc(status.start_time());
    if (!is_active(report.state)) report.ended = parse_utc(status.end_time());
    std::vector<std::string_view> hosts = split(status["exec_host"], "+");
    for (std::string_view& host : hosts) host = host.substr(0, host.find('/'));
    report.hosts = host_list(hosts);
  }
  return record;
}

/// The jobs that were asked for and have left the queue, as short_form() writes them.
inline std::set<std::string> gone_jobs(const JobQuery& query, const std::vector<Status>& statuses) {
  std::set<std::string> gone;
  for (const std::string& text : query.ids) {
    if (const auto id = Id::parse(text); id && !id->element) gone.insert(id->short_form());
  }
  for (const Status& status : statuses) {
    if (status["job_state"] != "F") gone.erase(status.id.short_form());
  }
  return gone;
}

/// `statuses` are of one moment, so a job that waits for one that is gone is not about to be released.
inline std::vector<JobRecord> records_of(const JobQuery& query, const std::vector<Status>& statuses) {
  const std::set<std::string> gone = gone_jobs(query, statuses);
  std::vector<JobRecord> records;
  for (const Status& status : statuses) {
    if (status.id.is_array()) {
      // An array's own exit status is only that of the last element to end. Torque's lists its elements.
      Indices elements = Indices::parse(status["job_array_request"]);
      if (!elements.empty()) records.push_back({{.id = {status.id.whole()}}, std::move(elements)});
      continue;
    }
    JobRecord& record = records.emplace_back(record_of(status));
    const auto is_gone = [&](const std::string& job) {
      const Id awaited = *Id::parse(job);
      return awaited.server == status.id.server && gone.contains(awaited.short_form());
    };
    // PBS Pro goes on holding a job for one that was deleted before it started.
    if (status.is_pro() && std::any_of(record.waits_for.begin(), record.waits_for.end(), is_gone)) {
      mark_stuck(record, JobReason::dependency);
    }
  }
  return records;
}

}  // namespace jobmeta::inline v0_2::detail::pbs
