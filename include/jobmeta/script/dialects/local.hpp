#pragma once

#include <array>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// Plain bash on this machine. Its directives are only comments, so the script does the work itself.
namespace jobmeta::inline v0_2 {
namespace detail::local {

inline Option::Values nodes(const Request& request) {
  if (request.nodes > 1) throw Refusal("nodes", "there is only this machine");
  return {};
}

inline Option::Values array(const Request& request) {
  return unless_empty(request.array ? request.array->indices() : "");
}

inline std::string redirections(const Request& request) {
  std::string lines;
  if (request.output)
    append(lines, {"exec >", shell_quote(*request.output), request.error ? "" : " 2>&1", " || exit 1\n"});
  if (request.error) {
    append(lines,
           {"exec 2>", request.error == request.output ? "&1" : shell_quote(*request.error), " || exit 1\n"});
  }
  return lines;
}

/// The rest of the script becomes a function, which runs once for each index and under the time limit.
inline ScriptBody body(const Request& request) {
  ScriptBody parts{.setup = redirections(request)};
  if (!request.array && !request.time) return parts;
  parts.setup += "job() {\n";
  parts.ending = "}\n";
  if (request.time) {
    // timeout starts a process group, which must hear of a cancellation, and be emptied if it was stopped.
    append(parts.ending, {"export -f job\ntimed_job() {\n  timeout --kill-after=10 ", request.time->count(),
                          R"( bash -c job &
  trap 'stopped=1; kill $!' TERM INT
  wait $! && return
  local status=$?
  [ $status -lt 124 ] || { sleep 1; kill -KILL -- -$! 2>/dev/null; }
  [ -z "${stopped-}" ] || exit $status
  return $status
}
)"});
  }
  const char* run = request.time ? "timed_job" : "(job)";
  if (!request.array) {
    append(parts.ending, {run, "\n"});
    return parts;
  }
  parts.ending += "failures=0\nfor index in";
  for (const JobArray::Range& range : request.array->ranges) {
    append(parts.ending, {" $(seq ", range.first, " ", range.step, " ", range.last, ")"});
  }
  append(parts.ending,
         {"; do\n  export JOBMETA_ARRAY_INDEX=$index\n  ", run, " || failures=1\ndone\n[ $failures = 0 ]\n"});
  return parts;
}

inline constexpr Option::Unsupported no_scheduler{"there is no scheduler to give it"};

inline constexpr auto options = std::to_array<Option>({
    {"", "tasks: ", &Request::mpi},
    {"", "", nodes},
    {"gpus_per_node", "", no_scheduler},
    {"memory_per_node", "", no_scheduler},
    {"queue", "", no_scheduler},
    {"account", "", no_scheduler},
    {"jobname", "name: ", &Request::jobname},
    {"output"},
    {"error"},
    {"time", "time: ", clock_time},
    {"array", "array: ", array},
    {"dependency", "", no_scheduler},
    {"exclusive", "", no_scheduler},
});

}  // namespace detail::local

namespace dialects {

[[nodiscard]] inline Dialect local() {
  return {.name = "local",
          .submitter = "bash",
          .pragma = "#",
          .reach = DirectiveReach::nowhere,
          .tag = "",
          .separator = ": ",
          .options = {detail::local::options.begin(), detail::local::options.end()},
          .body = detail::local::body,
          .tells_launcher_the_tasks = false};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
