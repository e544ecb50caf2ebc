#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"
#include "jobmeta/jobs/detail/journal_verdict.hpp"
#include "jobmeta/jobs/detail/process.hpp"

namespace jobmeta::inline v0_2::detail {

constexpr bool has_outcome(JobState state) { return state != JobState::unknown && !is_active(state); }

/// Whether a late record could still add to the report of a job that has left the queue.
inline bool is_open(const JobReport& report) {
  return report.state == JobState::unknown || !report.unknown_elements.empty();
}

/// All that the queue, the records and the journal have said of one job, and the report that follows.
class Dossier {
 public:
  enum class Source { queue, records };

  Dossier(JobId job, JobAddress job_address) : id(std::move(job)), address(std::move(job_address)) {}

  JobId id;
  JobAddress address;
  std::unique_ptr<const JournalEntry> entry;  // Null for most jobs, which the queue settles.
  std::string dead_dependency;                // A job whose fate keeps this one from ever starting.
  std::string blocker;  // A stuck job that keeps this one waiting until it is cancelled.

  /// Outcomes are kept from round to round, because the scheduler may forget them.
  void begin_round() {
    for (auto& [index, part] : parts_) part.is_current = false;
    dead_dependency.clear();
    blocker.clear();
  }

  void add(const std::shared_ptr<const JobRecord>& record, Source source, bool has_every_element) {
    if (record->elements.empty()) {
      add_part(whole_job, record, source);
    } else if (!address.element) {
      for (const int index : record->elements) add_part(index, record, source);
      has_every_element_ = has_every_element_ || has_every_element;
    } else if (record->elements.contains(*address.element)) {
      add_part(*address.element, record, source);
    }
  }

  /// Whether the scheduler's word is all that there is to know.
  bool is_settled_by_scheduler() const {
    const auto is_known = [](const auto& part) { return part.second.is_known(); };
    if (parts_.empty() || !std::all_of(parts_.begin(), parts_.end(), is_known)) return false;
    if (!is_array()) return true;
    if (!entry || entry->plan.elements.empty()) return has_every_element_;
    const Indices& planned = entry->plan.elements;
    return std::all_of(planned.begin(), planned.end(), [&](int index) { return parts_.contains(index); });
  }

  bool is_active_in_queue() const {
    return any_queued([](const JobRecord& record) { return is_active(record.report.state); });
  }

  /// Whether it stays in the queue although it can never run.
  bool is_stuck() const {
    return (!dead_dependency.empty() && is_active_in_queue()) ||
           any_queued([](const JobRecord& record) { return record.is_stuck; });
  }

  /// What the queue says of it, if it is waiting there for other jobs; else null.
  const JobRecord* waiting_record() const {
    const auto is_waiting = [](const auto& part) {
      return part.second.is_current && !part.second.record->waits_for.empty();
    };
    const auto waiting = std::find_if(parts_.begin(), parts_.end(), is_waiting);
    return waiting == parts_.end() ? nullptr : waiting->second.record.get();
  }

  JobReport report() const {
    JobReport report = is_array() ? array_report() : part_report(address.element.value_or(whole_job));
    report.id = id;
    return report;
  }

 private:
  /// The scheduler's last word on the job, or on one element.
  struct Part {
    std::shared_ptr<const JobRecord> record;
    Source source = Source::queue;
    bool is_current = false;  // It is from this round.

    bool is_queued() const { return is_current && source == Source::queue; }

    /// The records lag behind, so that a job that they call active may have ended.
    bool is_known() const {
      return has_outcome(record->report.state) || (is_queued() && is_active(record->report.state));
    }
  };

  void add_part(int index, const std::shared_ptr<const JobRecord>& record, Source source) {
    if (!record->is_understood) {
      throw LastingError(cat(
          {"job ", id.text(), " is in a state that jobmeta does not know: ", excerpt(record->report.words)}));
    }
    Part& part = parts_[index];
    if (part.record) {
      const bool is_outranked = part.source == Source::queue && source == Source::records;
      const bool says_less = record->report.state == JobState::unknown && !part.is_current;
      if (part.is_known() && (is_outranked || says_less)) return;
      if (is_outranked) listed_[index] = part.record;
    }
    part = {record, source, true};
  }

  template <class Test>
  bool any_queued(Test test) const {
    return std::any_of(parts_.begin(), parts_.end(), [&](const auto& part) {
      return part.second.is_queued() && test(*part.second.record);
    });
  }

  bool is_array() const {
    if (address.element) return false;
    const auto has_indices = [](const auto& map) { return !map.empty() && map.rbegin()->first != whole_job; };
    // The scheduler may have made a plain job of what looked like an array.
    if (!parts_.empty()) return has_indices(parts_);
    return entry && (entry->endings.empty() ? !entry->plan.elements.empty() : has_indices(entry->endings));
  }

  JobReport part_report(int index) const {
    const auto found = parts_.find(index);
    const Part* part = found == parts_.end() ? nullptr : &found->second;
    JobReport report = part != nullptr ? part->record->report : JobReport{};
    if (const auto listed = listed_.find(index); listed != listed_.end()) {
      fill_in(report, listed->second->report);
    }
    if (entry) fill_in(report, planned_facts(*entry, index));

    if (part == nullptr || !part->is_known()) {
      const JobReport recorded = std::exchange(report, {});
      fill_in(report, recorded);
      if (entry) apply_ending(report, *entry, index);
      if (report.state == JobState::unknown && part != nullptr && part->is_current) report = recorded;
    }
    if (entry) apply_exit_status(report, *entry, index);
    if (entry) apply_cancellation(report, *entry, index);
    if (!dead_dependency.empty() &&
        (report.state == JobState::pending || report.state == JobState::unknown)) {
      report.state = report.state == JobState::pending ? JobState::failed : JobState::cancelled;
      report.reason = JobReason::dependency;
      report.words = cat({"it depends on job ", dead_dependency});
    } else if (!blocker.empty() && report.state == JobState::pending) {
      report.reason = JobReason::dependency;
      report.words =
          cat({"it waits for job ", blocker, ", which is stuck in the queue until it is cancelled"});
    }

    if (report.state == JobState::cancelled && !report.reason) report.reason = JobReason::cancelled;
    return report;
  }

  Indices all_indices() const {
    std::vector<int> indices;
    for (const auto& [index, part] : parts_) indices.push_back(index);
    if (entry) {
      indices.insert(indices.end(), entry->plan.elements.begin(), entry->plan.elements.end());
      for (const auto& [index, ending] : entry->endings) indices.push_back(index);
    }
    std::erase(indices, whole_job);
    return Indices(std::move(indices));
  }

  /// An array has the first of these states that any of its elements has.
  static auto precedence(JobState state) {
    constexpr std::array order{JobState::running,   JobState::pending, JobState::failed,
                               JobState::cancelled, JobState::unknown, JobState::completed};
    return std::find(order.begin(), order.end(), state) - order.begin();
  }

  JobReport array_report() const {
    std::optional<JobReport> array;
    std::vector<int> failed;
    std::vector<int> unknown;
    for (const int index : all_indices()) {
      JobReport element = part_report(index);
      if (element.state == JobState::failed || element.state == JobState::cancelled) failed.push_back(index);
      if (element.state == JobState::unknown) unknown.push_back(index);
      if (!array || precedence(element.state) < precedence(array->state)) array = std::move(element);
    }
    const bool knows_all_indices = has_every_element_ || (entry && !entry->plan.elements.empty());
    if (array->state == JobState::completed && !knows_all_indices) {
      array =
          JobReport{.name = array->name,
                    .words = "the elements that are still known succeeded, but there may have been others"};
    }
    array->failed_elements = Indices(std::move(failed));
    array->unknown_elements = Indices(std::move(unknown));
    return *array;
  }

  std::map<int, Part> parts_;  // By index.
  std::map<int, std::shared_ptr<const JobRecord>>
      listed_;  // What the queue said before the records took over.
  bool has_every_element_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
