#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/request/detail/job_id_text.hpp"

namespace jobmeta::inline v0_2 {
/// A job as its scheduler names it: `4242`, `17.server`, `ƒ3Wv9aD`.
struct JobId {
  std::string id{};
  std::optional<std::string> cluster{};   ///< The Slurm cluster, if sbatch named one.
  std::optional<std::size_t> elements{};  ///< Of an array, if the submitter told.

  /// Reads `id` or `id;cluster`. Throws InputError.
  static JobId parse(std::string_view text) {
    std::string_view cluster = text;
    const std::string_view job = detail::take_until(cluster, ';');
    if (!detail::is_job_id(job) || (job.size() < text.size() && !detail::is_job_id(cluster))) {
      throw InputError(detail::cat({"expected a job id, found ", excerpt(text)}));
    }
    return {std::string(job), cluster.empty() ? std::nullopt : std::optional<std::string>(cluster)};
  }

  /// What parse() reads.
  std::string text() const { return cluster ? detail::cat({id, ";", *cluster}) : id; }

  bool operator==(const JobId&) const = default;

  template <detail::OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const JobId& job) {
    stream << job.text();
    return stream;
  }
};

/// `unknown` means that the scheduler does not know the job, or no longer does. An array has the last of
/// these states that any of its elements has.
enum class JobState : std::uint8_t { unknown, completed, cancelled, failed, pending, running };

constexpr std::string_view to_string(JobState state) {
  constexpr std::array<std::string_view, 6> words{"unknown", "completed", "cancelled",
                                                  "failed",  "pending",   "running"};
  return words.at(static_cast<std::size_t>(state));
}

template <detail::OutputStream Stream>
Stream& operator<<(Stream& stream, JobState state) {
  stream << to_string(state);
  return stream;
}

/// Whether the job is still in the queue.
constexpr bool is_active(JobState state) { return state >= JobState::pending; }

namespace detail {

/// A scheduler's words for each state, between spaces.
struct StateWords {
  std::string_view completed;
  std::string_view cancelled;
  std::string_view failed;
  std::string_view pending;
  std::string_view running;

  /// The state of a job whose elements have, so far, `state`, and one more has `word`.
  JobState merge(JobState state, std::string_view word) const {
    int rank = 0;
    for (const std::string_view words : {completed, cancelled, failed, pending, running}) {
      const auto candidate = static_cast<JobState>(++rank);
      if (is_listed(word, words) && candidate > state) state = candidate;
    }
    return state;
  }

  /// The same for the first word of every line. Lines of a site's banner say nothing.
  JobState of_lines(std::string_view output) const {
    JobState state = JobState::unknown;
    for (std::string_view line : split(output, "\n")) {
      line = trim(line);
      state = merge(state, take_until(line, ' '));
    }
    return state;
  }
};

}  // namespace detail
}  // namespace jobmeta::inline v0_2
