#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"

// The output of Grid Engine's `qstat -xml -r`. Its plain table cuts names short, and its columns can move.
namespace jobmeta::inline v0_2::detail::sge {

/// What is inside each element `name` whose opening tag has `attribute`. No such element lies in another.
inline std::vector<std::string_view> contents(std::string_view xml, std::string_view name,
                                              std::string_view attribute = "") {
  const std::string opening = cat({"<", name});
  const std::string closing = cat({"</", name, ">"});
  std::vector<std::string_view> found;
  for (std::size_t at = xml.find(opening); at != npos; at = xml.find(opening)) {
    xml.remove_prefix(at + opening.size());
    const std::string_view attributes = take_until(xml, '>');
    const bool is_longer_name = !attributes.empty() && attributes.front() != ' ';
    if (!is_longer_name && contains(attributes, attribute)) found.push_back(xml.substr(0, xml.find(closing)));
  }
  return found;
}

inline std::string_view content(std::string_view xml, std::string_view name,
                                std::string_view attribute = "") {
  const std::vector<std::string_view> all = contents(xml, name, attribute);
  return all.empty() ? "" : all.front();
}

inline std::string unescaped(std::string_view xml) {
  // Son of Grid Engine misspells the first.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> entities{
      {{"%lt;", "<"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}}};
  std::string text(xml);
  for (const auto& [entity, character] : entities) text = with_replaced(text, entity, character);
  return text;
}

/// A state is a set of letters, as sge_status(5) lists them.
inline void read_state(std::string_view letters, JobRecord& record) {
  record.report.words = letters.empty() ? "(no state)" : letters;
  if (letters.empty() || letters.find_first_not_of("dEhqRrSsTtw") != npos) {
    record.is_understood = false;
  } else if (contains(letters, 'E') && contains(letters, 'q')) {
    mark_stuck(record, JobReason::launch_failure);
  } else {
    record.report.state = contains_any(letters, "qw") ? JobState::pending : JobState::running;
  }
}

inline JobRecord queued_job(std::string_view xml) {
  JobRecord record;
  JobReport& report = record.report;
  report.id = {std::string(content(xml, "JB_job_number"))};
  report.name = unescaped(content(xml, "JB_name"));
  report.time_limit = parse_limit(content(xml, "hard_request", R"(name="h_rt")"));
  record.elements = Indices::parse(content(xml, "tasks"));
  read_state(content(xml, "state"), record);
  if (report.state == JobState::running) {
    report.started = parse_utc(content(xml, "JAT_start_time"));
    // The queue is that of the script, and a parallel job may have more hosts.
    const std::string_view queue = content(xml, "queue_name");
    if (content(xml, "slots") == "1" && contains(queue, '@'))
      report.hosts = queue.substr(queue.find('@') + 1);
  } else {
    for (const std::string_view job : contents(xml, "predecessor_jobs")) record.waits_for.emplace_back(job);
  }
  return record;
}

inline std::vector<JobRecord> queued_jobs(const ProgramResult& result) {
  result.check();
  if (!contains(result.output, "<queue_info") || !contains(result.output, "</job_info>")) {
    throw unreadable(result);
  }
  std::vector<JobRecord> records;
  for (const std::string_view job : contents(result.output, "job_list")) records.push_back(queued_job(job));
  return records;
}

}  // namespace jobmeta::inline v0_2::detail::sge
