#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// A rehearsal on this machine. When a script is submitted, a supervisor reads its directives and sees to the
// output, the array and the time limit, and tells the script so. Run by hand, the script sees to them itself.
namespace jobmeta::inline v0_2 {
namespace detail::local {

inline Option::Values nodes(const Request& request) {
  return unless_empty(request.nodes > 1 ? cat({*request.nodes}) : "");
}

inline Option::Values memory(const Request& request) {
  return unless_empty(request.memory_per_node ? size_text(request.memory_per_node->count) : "");
}

inline Option::Values memory_of_a_core(const Request& request) {
  return unless_empty(request.memory_per_core ? size_text(request.memory_per_core->count) : "");
}

inline Option::Values mail_events(const Request& request) {
  return unless_empty(request.mail_on ? request.mail_on->text("begin", "end", "fail", ",") : "");
}

inline Option::Values array(const Request& request) {
  return unless_empty(request.array ? request.array->indices() : "");
}

inline Option::Values dependencies(const Request& request) {
  std::string conditions;
  for (const Dependency& dependency : request.dependencies) append_item(conditions, ",", dependency.text());
  return unless_empty(conditions);
}

inline bool is_job_id(std::string_view text) { return is_alphanumeric_or(text, ""); }

inline std::string redirections(const Request& request) {
  std::string words;
  if (request.output) append(words, {" >", shell_quote(*request.output)});
  if (request.error && request.error != request.output) {
    append(words, {" 2>", shell_quote(*request.error)});
  } else if (request.output) {
    words += " 2>&1";
  }
  return words.empty() ? words : cat({"exec", words, " || exit 1\n"});
}

/// Defines `run`, which runs the function `job` in a shell of its own. A subshell would not do, since `set
/// -e` has no effect in one whose status is tested.
inline std::string runner(const Request& request) {
  const auto is_bash = [](const std::string& word) { return base_name(word) == "bash"; };
  const bool exports_functions = std::ranges::any_of(request.shell, is_bash);
  const std::string shell = shell_command(request.shell);
  const std::string start = exports_functions ? "export -f job\n" : "";
  const std::string command =
      exports_functions ? shell + " -c job" : cat({"env JOBMETA_SUPERVISED=yes ", shell, " \"$0\""});
  if (!request.time) return cat({start, "run() { ", command, "; }\n"});

  // timeout starts a process group, which must hear of an interruption, and be emptied if it was stopped.
  return cat({start, "run() {\n  timeout --kill-after=10 ", request.time->count(), " ", command, R"( &
  trap 'stopped=yes; kill $!' TERM INT
  stopped= status=0
  wait $! || status=$?
  [ $status -lt 124 ] || { sleep 1; kill -KILL -$! 2>/dev/null || true; }
  [ -z "$stopped" ] || exit $status
  return $status
}
)"});
}

inline std::string loop(const JobArray& array) {
  std::string indices;
  for (const JobArray::Range& range : array.ranges) {
    append(indices, {" $(seq ", range.first, " ", range.step, " ", range.last, ")"});
  }
  return cat({"failures=0\nfor index in", indices, R"(; do
  export JOBMETA_ARRAY_INDEX=$index
  run || failures=1
done
[ $failures = 0 ]
)"});
}

inline ScriptBody body(const Request& request) {
  constexpr std::string_view if_supervised = R"(if [ -n "${JOBMETA_SUPERVISED-}" ]; then
  unset JOBMETA_SUPERVISED
)";
  const std::string redirection = redirections(request);
  ScriptBody parts;
  if (request.array || request.time) {
    parts.setup = "job() {\n";
    parts.ending = cat({"}\n", if_supervised, "  job\n  exit\nfi\n", redirection, runner(request),
                        request.array ? loop(*request.array) : "run\n"});
  } else if (!redirection.empty()) {
    parts.setup = cat({if_supervised, "else\n  ", redirection, "fi\n"});
  }
  // A real machine's tasks may be more than this one's cores, which Open MPI 4 and 5 would refuse.
  if (request.mpi * request.cores_per_task > 1) {
    parts.setup +=
        "export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe\n";
  }
  return parts;
}

inline constexpr auto options = std::to_array<Option>({
    {"", "tasks: ", &Request::mpi},
    {"mpi"},
    {"omp"},
    {"cores_per_task"},
    {"nodes"},
    {"mpi_per_node"},

    {"jobname", "name: ", &Request::jobname},
    {"output", "output: ", &Request::output},
    {"error", "error: ", &Request::error},
    {"time", "time: ", clock_time},
    {"array", "array: ", array},
    {"dependency", "dependency: ", dependencies},
    {"", "nodes (not enforced): ", nodes},
    {"gpus_per_node", "gpus_per_node (not enforced): ", &Request::gpus_per_node},
    {"gpus_per_task", "gpus_per_task (not enforced): ", &Request::gpus_per_task},
    {"gpu_type", "gpu_type (not enforced): ", &Request::gpu_type},
    {"memory_per_node", "memory_per_node (not enforced): ", memory},
    {"memory_per_core", "memory_per_core (not enforced): ", memory_of_a_core},
    {"queue", "queue (not enforced): ", &Request::queue},
    {"account", "account (not enforced): ", &Request::account},
    {"exclusive", "exclusive (not enforced)", &Request::exclusive},
    {"qos", "qos (not enforced): ", &Request::qos},
    {"constraint", "constraint (not enforced): ", &Request::constraint},
    {"reservation", "reservation (not enforced): ", &Request::reservation},
    {"mail", "mail (not enforced): ", &Request::mail},
    {"mail_on", "mail_on (not enforced): ", mail_events},
    {"requeue", "requeue (not enforced): ", requeue_letter},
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
          .is_job_id = detail::local::is_job_id,
          .tells_launcher_the_tasks = false};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
