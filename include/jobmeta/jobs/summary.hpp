#pragma once

#include <array>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/report.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// `1h30m`.
inline std::string duration_text(std::chrono::seconds time) {
  using Unit = std::pair<std::chrono::seconds, std::string_view>;
  constexpr std::array units{Unit(std::chrono::hours(1), "h"), Unit(std::chrono::minutes(1), "m"),
                             Unit(std::chrono::seconds(1), "s")};
  std::string text;
  for (const auto& [length, letter] : units) {
    if (time >= length) append(text, {time / length, letter});
    time %= length;
  }
  return text.empty() ? "0s" : text;
}

inline std::string elements_text(const Indices& indices) {
  return cat({indices.size() == 1 ? "element " : "elements ", indices.text()});
}

}  // namespace detail

/// Why a job is in its state, for people: `time limit of 10m reached`. Empty if there is nothing to add.
[[nodiscard]] inline std::string cause(const JobReport& report) {
  using detail::cat;

  if (report.state == JobState::completed) return "";
  if (report.state == JobState::unknown && report.words.empty() && report.unknown_elements.empty()) {
    return "it is not in the queue, and nothing says how it ended";
  }
  if (!report.reason) return report.words;
  const std::string words = report.words.empty() ? "" : cat({" (", report.words, ")"});
  switch (*report.reason) {
    case JobReason::exit_code:
      return report.exit_code ? cat({"exit code ", *report.exit_code}) : report.words;
    case JobReason::signal:
      return report.signal ? cat({"ended by signal ", *report.signal}) : "ended by a signal";
    case JobReason::time_limit:
      if (!report.time_limit) return "time limit reached";
      return cat({"time limit of ", detail::duration_text(*report.time_limit), " reached"});
    case JobReason::out_of_memory: return "out of memory";
    case JobReason::node_failure: return "a node failed" + words;
    case JobReason::launch_failure: return "it could not be started" + words;
    case JobReason::dependency:
      return report.state == JobState::pending ? report.words : "its dependency can never be met" + words;
    case JobReason::cancelled: break;
  }
  return "";
}

/// One line for people: `job 42 failed: time limit of 10m reached; output in /x/slurm-42.out`.
[[nodiscard]] inline std::string summary(const JobReport& report) {
  using detail::append;
  std::string text = "job " + report.id.text();
  if (report.state == JobState::unknown) {
    text += " is unknown";
  } else if (report.state == JobState::cancelled) {
    text += " was cancelled";
  } else {
    append(text, {is_active(report.state) ? " is " : " ", to_string(report.state)});
  }
  if (const std::string why = cause(report); !why.empty()) append(text, {": ", why});
  if (!report.failed_elements.empty()) {
    append(text, {"; ", detail::elements_text(report.failed_elements), " did not succeed"});
  }
  if (!report.unknown_elements.empty()) {
    append(text, {"; nothing is known of ", detail::elements_text(report.unknown_elements)});
  }
  const bool never_ran = report.state == JobState::pending || report.reason == JobReason::dependency;
  if (report.output && report.reason == JobReason::launch_failure) {
    return detail::cat({text, "; check that its node can write ", *report.output});
  }
  if (report.output && !never_ran) append(text, {"; output in ", *report.output});
  if (report.error && report.error != report.output && !never_ran)
    append(text, {"; errors in ", *report.error});
  return text;
}

}  // namespace jobmeta::inline v0_2
