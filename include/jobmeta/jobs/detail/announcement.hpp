#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"

// Finding the job's id in what a submitter printed.
namespace jobmeta::inline v0_2::detail {

/// The sentence by which a wrapper announces the job, such as `Submitted Batch Session {id}`.
class IdPattern {
 public:
  /// Throws ValueError.
  explicit IdPattern(std::string_view pattern) {
    constexpr std::string_view place = "{id}";
    const std::size_t at = pattern.find(place);
    if (at == npos || at != pattern.rfind(place) || has_control(pattern)) {
      throw ValueError(cat({"id_pattern: expected one line with {id} in it once, found ", excerpt(pattern)}));
    }
    before_ = pattern.substr(0, at);
    after_ = pattern.substr(at + place.size());
  }

  /// The sentence may stand anywhere in the line, unless it starts with the id.
  std::optional<JobId> find_in(std::string_view line) const {
    const std::size_t start = line.find(before_);
    if (start == npos) return std::nullopt;
    line.remove_prefix(start + before_.size());
    const std::size_t end = after_.empty() ? line.find_first_of(" \t,") : line.find(after_);
    if (end == npos && !after_.empty()) return std::nullopt;
    if (end != npos && before_.empty() && after_.empty()) return std::nullopt;
    std::string_view id = line.substr(0, end);
    if (id.ends_with('.')) id.remove_suffix(1);  // The end of the sentence.
    try {
      return JobId::parse(id);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

 private:
  std::string before_;
  std::string after_;
};

inline bool is_id_of(const JobClient& client, const JobId& job) {
  try {
    return is_job_id(job.id) && !client.address(job.id).job.empty();
  } catch (const ValueError&) {
    return false;
  }
}

/// The one job id in a submitter's output, among whatever a site prints around it. The machine's own sentence
/// counts first, then the scheduler's, then a bare id; but where a machine has a sentence, a bare id is a
/// banner.
inline std::optional<JobId> find_job_id(const JobClient& client, const std::optional<IdPattern>& pattern,
                                        std::string_view output) {
  std::vector<JobId> announced;
  std::vector<JobId> sure;
  std::vector<JobId> bare;
  for (const std::string_view line : split(output, "\n")) {
    const auto own = pattern ? pattern->find_in(trim(line)) : std::nullopt;
    if (own && is_id_of(client, *own)) announced.push_back(*own);
    const auto seen = client.read_id(trim(line));
    if (!seen || !is_id_of(client, seen->job)) continue;
    if (seen->is_sure) sure.push_back(seen->job);
    if (!seen->is_sure && !pattern) bare.push_back(seen->job);
  }
  for (const std::vector<JobId>* ids : {&announced, &sure, &bare}) {
    if (ids->empty()) continue;
    const bool agree = std::equal(ids->begin() + 1, ids->end(), ids->begin());
    return agree ? std::optional(ids->front()) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2::detail
