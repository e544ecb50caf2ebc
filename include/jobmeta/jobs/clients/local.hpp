#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"

namespace jobmeta::inline v0_2::detail::local {

inline Command wrap_submitter(const Command& submitter, std::string_view /*script*/) {
  // The keeper outlives a cancellation, to end whatever ignored it.
  constexpr std::string_view keeper = R"(trap "" HUP; trap : TERM; "$@" "$0/script"; echo $? >"$0/status"; )"
                                      R"([ ! -e "$0/cancelled" ] || { sleep 1; kill -KILL 0; })";
  Command command{
      "bash", "-c",
      cat({R"(job=$(mktemp -d "${TMPDIR:-/tmp}/jobmeta-XXXXXXXX") && cat >"$job/script" || exit; )"
           R"(log=${job##*/}.out; : >"$log" || exit; set -m; bash -c ')",
           keeper,
           R"(' "$job" "$@" </dev/null >"$log" 2>&1 & echo $! >"$job/pid"; echo "Started local job ${job##*-}")"}),
      "jobmeta"};
  extend(command, submitter);
  return command;
}

inline std::optional<SeenId> read_id(std::string_view line) {
  if (!skip(line, "Started local job ") || !is_job_id(line)) return std::nullopt;
  return SeenId{{std::string(line)}, true};
}

/// Runs `code` where `alive` tells whether the job's process id still is the job's.
inline Command about(const JobId& job, std::string_view code) {
  return {"bash", "-c",
          cat({R"(job=${TMPDIR:-/tmp}/jobmeta-$1; [ -O "$job" ] || exit 0; pid=$(cat "$job/pid"); )"
               R"(alive() { grep -qaF "jobmeta-$1" "/proc/$pid/cmdline" 2>/dev/null; }; )",
               code}),
          "jobmeta", job.id};
}

inline JobState status(const Connection& connection, const JobId& job) {
  constexpr std::string_view code =
      R"sh(if alive "$1"; then echo running; elif [ "$(cat "$job/status" 2>/dev/null)" = 0 ]; then echo completed; )sh"
      R"(elif [ -e "$job/cancelled" ]; then echo cancelled; else echo failed; fi)";
  constexpr StateWords words{" completed ", " cancelled ", " failed ", "", " running "};
  return words.of_lines(run(connection, about(job, code)).checked());
}

inline Command cancel(const JobId& job) {
  return about(job, R"(alive "$1" || exit 0; : >"$job/cancelled"; kill -- "-$pid")");
}

inline constexpr Client client{"local", read_id, status, cancel, wrap_submitter, std::chrono::seconds(0)};

}  // namespace jobmeta::inline v0_2::detail::local
