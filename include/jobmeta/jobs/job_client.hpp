#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "jobmeta/jobs/detail/ssh.hpp"
#include "jobmeta/jobs/job.hpp"

namespace jobmeta::inline v0_2::detail {

/// A job id on a line of a submitter's output.
/// A sentence around it makes it sure; a bare one may be a banner.
struct SeenId {
  JobId job;
  bool is_sure = false;
};

/// How a scheduler's jobs are submitted, asked about and cancelled.
struct Client {
  std::string_view name;  // That of its dialect.
  std::optional<SeenId> (*read_id)(std::string_view line);
  JobState (*status)(const Connection& connection, const JobId& job);
  Command (*cancel)(const JobId& job);
  Command (*wrap_submitter)(const Command& submitter, std::string_view script) = nullptr;
  std::chrono::seconds record_delay{5};  // From leaving the queue to showing in the records.
};

}  // namespace jobmeta::inline v0_2::detail
