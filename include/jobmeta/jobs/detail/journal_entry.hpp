#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"

// The lines of the journal. Every field ends in a tab. The first three are a submission's random token, a
// kind and the time in seconds; the others depend on the kind:
//   submitted  job, id, site, elements, time limit, must succeed, must fail, output, error
//   started    id, index; the endings of earlier runs no longer count
//   ended      id, index, exit status, "yes" if it was told to stop, start time
//   cancelled  index, "yes", or nothing if the scheduler refused
namespace jobmeta::inline v0_2::detail {

/// Stands for the index of a job that is no array, or for an array as a whole.
inline constexpr int whole_job = -1;

/// The fields of a line, empty ones too.
inline std::vector<std::string_view> fields_of(std::string_view line, char separator) {
  std::vector<std::string_view> fields;
  while (!line.empty()) fields.push_back(take_until(line, separator));
  return fields;
}

inline std::optional<std::chrono::sys_seconds> parse_epoch(std::string_view text) {
  const auto seconds = parse_integer<std::int64_t>(text);
  if (!seconds || *seconds <= 0) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(*seconds));
}

inline std::optional<std::string> if_any(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

/// What the keeper saw.
struct Ending {
  int status = 0;
  bool was_stopped = false;  // All of the job's processes got SIGTERM.
  std::optional<std::chrono::sys_seconds> started{};
  std::chrono::sys_seconds ended{};
};

/// What the journal has of one submission.
struct JournalEntry {
  std::string token{};
  std::chrono::sys_seconds submitted{};
  JobId id{};
  std::string site{};
  JobPlan plan{};
  std::map<int, Ending> endings{};                          // By index.
  std::map<int, std::chrono::sys_seconds> cancellations{};  // By index.
};

/// A field that would break the line is left empty.
inline std::string journal_line(const std::vector<std::string>& fields) {
  std::string line;
  for (const std::string& field : fields) append(line, {has_control(field) ? "" : field, "\t"});
  return line + '\n';
}

inline std::string submission_line(const JournalEntry& entry, const JobAddress& address) {
  const JobPlan& plan = entry.plan;
  return journal_line({entry.token, "submitted", cat({entry.submitted.time_since_epoch().count()}),
                       "=" + address.job, entry.id.text(), entry.site, plan.elements.text(),
                       plan.time_limit ? cat({plan.time_limit->count()}) : "", join(plan.must_succeed, " "),
                       join(plan.must_fail, " "), plan.output.value_or(""), plan.error.value_or("")});
}

/// The entries of some lines of the journal, oldest first. Damaged lines are left out.
class JournalReader {
 public:
  static std::vector<JournalEntry> read(std::string_view text, const JobClient& client) {
    std::vector<Line> lines;
    for (const std::string_view line : split(text, "\n")) {
      const auto fields = fields_of(line, '\t');
      if (!line.ends_with('\t') || fields.size() < 3 || !parse_epoch(fields[2])) continue;
      lines.push_back({fields[0], fields[1], *parse_epoch(fields[2]), {fields.begin() + 3, fields.end()}});
    }
    // A quick job ends before its submission is noted, and the hosts' clocks may differ.
    std::stable_sort(lines.begin(), lines.end(), [](const Line& a, const Line& b) {
      return std::pair(a.kind != "submitted", a.time) < std::pair(b.kind != "submitted", b.time);
    });
    JournalReader reader;
    for (const Line& line : lines) {
      try {
        reader.add(line, client);
      } catch (const Error&) {
        continue;
      }
    }
    return std::move(reader.entries_);
  }

 private:
  struct Line {
    std::string_view token;
    std::string_view kind;
    std::chrono::sys_seconds time;
    std::vector<std::string_view> fields;
  };

  static int index_in(std::string_view field) { return parse_integer<int>(field).value_or(whole_job); }

  void add(const Line& line, const JobClient& client) {
    if (line.kind == "submitted" && line.fields.size() == 9) return add_submission(line);
    const auto position = positions_.find(line.token);
    if (position == positions_.end()) return;
    JournalEntry& entry = entries_[position->second];
    if (line.kind == "started" && line.fields.size() == 2) add_start(entry, line, client);
    if (line.kind == "ended" && line.fields.size() == 5) add_ending(entry, line, client);
    if (line.kind == "cancelled" && line.fields.size() == 2) {
      if (line.fields[1] == "yes") {
        entry.cancellations.emplace(index_in(line.fields[0]), line.time);
      } else {
        entry.cancellations.erase(index_in(line.fields[0]));
      }
    }
  }

  void add_submission(const Line& line) {
    const auto& fields = line.fields;
    JobPlan plan{.elements = Indices::parse(fields[3]),
                 .must_succeed = command_words(fields[5]),
                 .must_fail = command_words(fields[6]),
                 .output = if_any(fields[7]),
                 .error = if_any(fields[8])};
    if (const auto limit = parse_integer<int>(fields[4])) plan.time_limit = std::chrono::seconds(*limit);
    entries_.push_back({std::string(line.token), line.time, JobId::parse(fields[1]), std::string(fields[2]),
                        std::move(plan)});
    positions_[line.token] = entries_.size() - 1;
  }

  /// Whether the line is from a copy of the job's script that was submitted by other means.
  static bool is_from_copy(const JournalEntry& entry, const Line& line, const JobClient& client) {
    return !line.fields[0].empty() && client.address(line.fields[0]).job != client.address(entry.id.id).job;
  }

  static void add_start(JournalEntry& entry, const Line& line, const JobClient& client) {
    const auto earlier = entry.endings.find(index_in(line.fields[1]));
    if (earlier == entry.endings.end() || is_from_copy(entry, line, client)) return;
    if (earlier->second.ended < line.time) entry.endings.erase(earlier);
  }

  static void add_ending(JournalEntry& entry, const Line& line, const JobClient& client) {
    const auto& fields = line.fields;
    const auto status = parse_integer<int>(fields[2]);
    if (!status || is_from_copy(entry, line, client)) return;
    const Ending ending{*status, fields[3] == "yes", parse_epoch(fields[4]), line.time};
    // The files of a job's several runs may have been collected in any order.
    Ending& latest = entry.endings.try_emplace(index_in(fields[1]), ending).first->second;
    if (ending.ended >= latest.ended) latest = ending;
  }

  std::vector<JournalEntry> entries_;
  std::map<std::string_view, std::size_t> positions_;  // By token.
};

}  // namespace jobmeta::inline v0_2::detail
