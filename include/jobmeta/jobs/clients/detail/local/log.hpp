#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"

// The records that follow from the log of `local`, whose lines code.hpp describes.
namespace jobmeta::inline v0_2::detail::local {

/// One job, told line by line.
class History {
 public:
  using Line = std::vector<std::string_view>;

  void add(const Line& line) {
    const std::string_view kind = line[1];
    if (kind == "alive") is_alive_ = true;
    if (kind == "queued" && line.size() == 8) queue(line);
    if (kind == "running" && line.size() == 4) {
      JobReport& report = started_[index_in(line[3])] = waiting_;
      report.state = JobState::running;
      report.started = parse_epoch(line[2]);
    }
    if (kind == "ended" && line.size() == 5 && line[3] != "*") end(started_[index_in(line[3])], line);
    if (kind == "ended" && line.size() == 5 && line[3] == "*") {
      end(waiting_, line);
      for (auto& [index, report] : started_) end(report, line);
    }
  }

  /// One record for all that have not started, and one for each that has.
  void add_records_to(std::vector<JobRecord>& records) const {
    if (waiting_.id.id.empty()) return;
    std::vector<int> rest(elements_.begin(), elements_.end());
    std::erase_if(rest, [&](int index) { return started_.contains(index); });
    if (started_.empty() || !rest.empty()) records.push_back({checked(waiting_), Indices(std::move(rest))});
    for (const auto& [index, report] : started_) {
      records.push_back({checked(report), index == whole_job ? Indices() : Indices{index}});
    }
  }

 private:
  static int index_in(std::string_view field) { return parse_integer<int>(field).value_or(whole_job); }

  void queue(const Line& line) {
    waiting_ = {.id = {std::string(line[0])},
                .state = JobState::pending,
                .name = if_any(line[3]),
                .output = std::string(line[6]),
                .error = std::string(line[7])};
    elements_ = Indices::parse(line[4]);
    if (const auto limit = parse_integer<int>(line[5])) waiting_.time_limit = std::chrono::seconds(*limit);
  }

  static void end(JobReport& report, const Line& line) {
    if (!is_active(report.state)) return;
    report.ended = parse_epoch(line[2]);
    if (const auto status = parse_integer<int>(line[4])) return report.set_exit_status(*status);
    for (const JobReason reason :
         {JobReason::cancelled, JobReason::time_limit, JobReason::dependency, JobReason::launch_failure}) {
      if (line[4] == to_string(reason)) report.reason = reason;
    }
    if (!report.reason) {
      report.state = JobState::unknown;
    } else {
      report.state = report.reason == JobReason::cancelled ? JobState::cancelled : JobState::failed;
    }
    if (report.reason == JobReason::launch_failure) report.words = "its output cannot be written";
  }

  JobReport checked(JobReport report) const {
    if (is_active(report.state) && !is_alive_) {
      report.state = JobState::unknown;
      report.words = "its supervisor was killed, or the machine was restarted";
    }
    return report;
  }

  bool is_alive_ = false;
  JobReport waiting_;
  Indices elements_;
  std::map<int, JobReport> started_;  // By index.
};

/// In the order of submission.
inline std::vector<JobRecord> read_log(std::string_view text) {
  std::map<std::string_view, History> histories;
  std::vector<const History*> order;
  for (const std::string_view line : split(text, "\n")) {
    const History::Line fields = fields_of(line, '\t');
    if (fields.size() < 3 || !line.ends_with('\t')) continue;
    History& history = histories[fields[0]];
    history.add(fields);
    if (fields[1] == "queued") order.push_back(&history);
  }
  std::vector<JobRecord> records;
  for (const History* history : order) history->add_records_to(records);
  return records;
}

}  // namespace jobmeta::inline v0_2::detail::local
