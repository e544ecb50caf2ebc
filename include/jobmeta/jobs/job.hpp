#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/request/detail/job_id_text.hpp"

namespace jobmeta::inline v0_2 {
/// A job as its scheduler names it: `4242`, `17.server`, `ƒ3Wv9aD`.
struct JobId {
  std::string id{};
  std::optional<std::string> cluster{};  ///< The Slurm cluster, if sbatch named one.

  /// Reads `id` or `id;cluster`. Throws InputError.
  [[nodiscard]] static JobId parse(std::string_view text) {
    std::string_view cluster = text;
    const std::string_view job = detail::take_until(cluster, ';');
    if (!detail::is_job_id(job) || (job.size() < text.size() && !detail::is_job_id(cluster))) {
      throw InputError(detail::cat({"expected a job id, found ", excerpt(text)}));
    }
    return {std::string(job), cluster.empty() ? std::nullopt : std::optional<std::string>(cluster)};
  }

  /// The whole address, which parse() and the resource `dependency` read.
  [[nodiscard]] std::string text() const { return cluster ? detail::cat({id, ";", *cluster}) : id; }

  bool operator==(const JobId&) const = default;

  template <OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const JobId& job) {
    stream << job.text();
    return stream;
  }
};

/// `completed` means that the job, and every element of an array, is known to have succeeded. `unknown` means
/// that it is not in the queue and nothing says how it ended.
enum class JobState : std::uint8_t { unknown, completed, cancelled, failed, pending, running };

[[nodiscard]] constexpr std::string_view to_string(JobState state) {
  constexpr std::array<std::string_view, 6> words{"unknown", "completed", "cancelled",
                                                  "failed",  "pending",   "running"};
  return words.at(static_cast<std::size_t>(state));
}

template <OutputStream Stream>
Stream& operator<<(Stream& stream, JobState state) {
  stream << to_string(state);
  return stream;
}

/// Whether the job has yet to end.
[[nodiscard]] constexpr bool is_active(JobState state) {
  return state == JobState::pending || state == JobState::running;
}

}  // namespace jobmeta::inline v0_2
