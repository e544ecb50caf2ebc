#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/jobs/detail/options.hpp"

// What a submission to Grid Engine asked for.
namespace jobmeta::inline v0_2::detail::sge {

/// What qsub says of a new job: `Your job-array 7.1-9:2 ("name") has been submitted`, or `7.1-9:2`.
struct Announcement {
  std::string_view number{};
  std::string_view indices{};
  std::string_view name{};
  bool is_sentence = false;

  static std::optional<Announcement> parse(std::string_view line) {
    Announcement job;
    job.is_sentence = skip(line, "Your job ") || skip(line, "Your job-array ");
    job.number = take_while(line, decimal_digits);
    if (skip(line, ".")) {
      job.indices = take_while(line, "0123456789-:");
      if (!contains(job.indices, '-') || !contains(job.indices, ':')) return std::nullopt;
    }
    if (job.number.empty() || (job.is_sentence ? !line.starts_with(" (") : !line.empty()))
      return std::nullopt;
    if (skip(line, " (\"")) job.name = take_until(line, '"');
    return job;
  }
};

/// The file of the stream `o` or `e`.
inline std::optional<std::string> stream_path(const std::vector<std::string>& words, const Announcement& job,
                                              std::string_view stream) {
  if (last_value(words, "-j").starts_with('y')) stream = "o";
  std::string path = last_value(words, cat({"-", stream}));
  if (contains(path, ',') || (contains(path, ':') && !path.starts_with(':')))
    return std::nullopt;  // By host.
  if (path.starts_with(':')) path.erase(0, 1);
  if (path.empty() || path.ends_with('/')) {
    append(path, {"$JOB_NAME.", stream, "$JOB_ID", job.indices.empty() ? "" : ".$TASK_ID"});
  }
  path = with_replaced(path, "$JOB_ID", job.number);
  path = with_replaced(path, "$TASK_ID", job.indices.empty() ? "undefined" : "{index}");
  const std::string name = job.name.empty() ? last_value(words, "-N") : std::string(job.name);
  const bool has_other_variable = contains(with_replaced(path, "$JOB_NAME", name.empty() ? "$" : ""), '$');
  // Without -cwd, a job starts in the home folder or where -wd says.
  const bool starts_here = std::find(words.begin(), words.end(), "-cwd") != words.end();
  if (has_other_variable || path.starts_with('~') || !(path.starts_with('/') || starts_here))
    return std::nullopt;
  return with_replaced(path, "$JOB_NAME", name);
}

inline JobPlan plan_of(const Submission& submission) {
  Announcement job{.number = submission.job.id};
  for (const std::string_view line : split(submission.output, "\r\n")) {
    const std::optional<Announcement> seen = Announcement::parse(trim(line));
    if (seen && seen->number == job.number && !job.is_sentence) job = *seen;
  }
  const std::vector<std::string> words = submitted_words(submission, "#$");
  const std::string asked_indices = last_value(words, "-t");
  if (job.indices.empty()) job.indices = asked_indices;
  return {.elements = Indices::parse(job.indices),
          .time_limit = parse_limit(value_in(option_values(words, {"-l"}), "h_rt")),
          .output = stream_path(words, job, "o"),
          .error = stream_path(words, job, "e")};
}

}  // namespace jobmeta::inline v0_2::detail::sge
