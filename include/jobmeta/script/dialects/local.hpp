#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::local {

// Plain bash on this machine. A job is a background process group; its script, process id and exit status lie
// in a private folder, jobmeta-ID in the temporary directory.

/// The rest of the script becomes a function, which runs once for each index and under the time limit.
inline void write_limits(ScriptWriter& out) {
  const auto array = out.array();
  const auto time = out.seconds();
  if (!array && !time) return;
  out.command({"job() {"});
  out.ending = "}\n";
  if (time) {
    out.directive({"time: ", clock_text(*time)});
    // timeout starts a process group, which must hear of a cancellation, and be emptied if it was stopped.
    append(out.ending, {"export -f job\ntimed_job() {\n  timeout --kill-after=10 ", *time, R"( bash -c job &
  trap 'stopped=1; kill $!' TERM INT
  wait $! && return
  local status=$?
  [ $status -lt 124 ] || { sleep 1; kill -KILL -- -$! 2>/dev/null; }
  [ -z "${stopped-}" ] || exit $status
  return $status
}
)"});
  }
  const char* run = time ? "timed_job" : "(job)";
  if (!array) return append(out.ending, {run, "\n"});
  out.directive({"array: ", array->indices()});
  out.ending += "failures=0\nfor index in";
  for (const JobArray::Range& range : array->ranges) {
    append(out.ending, {" $(seq ", range.first, " ", range.step, " ", range.last, ")"});
  }
  append(out.ending,
         {"; do\n  export JOBMETA_ARRAY_INDEX=$index\n  ", run, " || failures=1\ndone\n[ $failures = 0 ]\n"});
}

inline void write(ScriptWriter& out) {
  constexpr std::string_view no_scheduler = "there is no scheduler to give it";
  for (const char* name : {"memory_per_node", "queue", "account", "dependency"}) {
    if (out.has(name)) out.refuse(name, no_scheduler);
  }
  if (out.gpus()) out.refuse("gpus_per_node", no_scheduler);
  if (out.exclusive()) out.refuse("exclusive", no_scheduler);
  if (out.shape.nodes > 1) out.refuse("nodes", "there is only this machine");
  out.directive({"tasks: ", out.shape.mpi});
  out.option("name: ", "jobname");
  if (const auto path = out.path("output")) {
    out.command({"exec >", shell_quote(*path), out.has("error") ? "" : " 2>&1", " || exit 1"});
  }
  if (const auto path = out.path("error")) {
    out.command({path == out.path("output") ? "exec 2>&1" : "exec 2>" + shell_quote(*path), " || exit 1"});
  }
  write_limits(out);
}

inline constexpr Scheduler scheduler{.name = "local",
                                     .submitter = "bash",
                                     .pragma = "#",
                                     .tag = "",
                                     .separator = ": ",
                                     .launcher = "mpirun",
                                     .quote = backslash_quoted,
                                     .write = write};

}  // namespace jobmeta::inline v0_2::detail::local
