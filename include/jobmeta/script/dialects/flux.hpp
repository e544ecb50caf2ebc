#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::flux {

/// Three quotes in a row would start a block of several lines.
inline std::string quote(std::string_view text) {
  std::string word = backslash_quoted(text);
  if (contains(word, "'''") || contains(word, "\"\"\"")) {
    throw ValueError("Flux has no way to write three quotes in a row");
  }
  return word;
}

inline Option::Values gpus_per_task(const Request& request) {
  if (!request.asks_gpus_per_node && !request.asks_gpus_per_task) return {};
  if (!request.gpus_per_task) {
    require_layout(request, "gpus_per_node");
    throw Refusal("gpus_per_node", "each task must get the same whole number of GPUs");
  }
  return count_value(request.gpus_per_task);
}

/// A bare number would be minutes here and seconds elsewhere in Flux.
inline Option::Values time(const Request& request) {
  if (!request.time) return {};
  const std::int64_t seconds = request.time->count();
  if (seconds % 3600 == 0) return {cat({seconds / 3600, "h"})};
  return {seconds % 60 == 0 ? cat({seconds / 60, "m"}) : cat({seconds, "s"})};
}

/// The spellings of Flux's RFC 19: base 58 after ƒ or f, decimal, hexadecimal with 0x or with dots, and
/// words.
inline bool is_job_id(std::string_view text) {
  constexpr std::string_view hexadecimal = "0123456789abcdefABCDEF";
  const auto has_only = [&](std::string_view set) {
    return !text.empty() && text.find_first_not_of(set) == npos;
  };
  if (std::ranges::count(text, '.') == 3) return has_only(cat({hexadecimal, "."}));
  if (contains(text, "--")) return has_only(cat({letters, "-"}));
  if (skip(text, "0x")) return has_only(hexadecimal);
  if (!skip(text, "ƒ") && !skip(text, "f")) return is_digits(text);
  return has_only(cat({letters, decimal_digits})) && !contains_any(text, "0OIl");
}

inline Option::Values dependencies(const Request& request) {
  Option::Values each;
  for (const Dependency& dependency : request.dependencies) each.push_back(dependency.text());
  return each;
}

inline Option::Values exclusive(const Request& request) {
  if (!request.exclusive) return {};
  require_layout(request, "exclusive");
  return {""};
}

/// `none` and `kvs` are Flux's words for writing no file.
inline Option::Values path(const std::optional<std::string>& file) {
  if (!file) return {};
  return {quote(is_one_of(*file, {"none", "kvs"}) ? "./" + *file : *file)};
}

inline Option::Values output(const Request& request) { return path(request.output); }
inline Option::Values error(const Request& request) {
  return has_one_file(request) ? Option::Values() : path(request.error);
}

// Flux's own --signal would end `flux run` along with the script, so the warning comes from a timer.
inline ScriptBody body(const Request& request) {
  if (request.requeue == true) throw Refusal("requeue", "Flux never runs a job again");
  const std::string nodes = request.nodes ? cat({" -N ", *request.nodes}) : "";
  return {.hosts = {.lister = cat({"flux run -n ", request.mpi, " -c ", request.cores_per_task, nodes,
                                   " hostname </dev/null | sort"})},
          .warning_sender = "flux job killall -f -s USR1"};
}

inline constexpr Option::Unsupported no_memory{"Flux has no option for memory"};

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "-n ", &Request::mpi, "--nslots"},
    {"cores_per_task", "-c ", &Request::cores_per_task, "--cores-per-slot"},
    {"omp"},
    {"nodes", "-N ", &Request::nodes, "--nodes"},
    {"mpi_per_node"},

    {"", "-g ", gpus_per_task, "--gpus-per-slot"},
    {"gpus_per_node"},
    {"gpus_per_task"},
    {"memory_per_node", "", no_memory},
    {"memory_per_core", "", no_memory},
    {"time", "-t ", time, "--time-limit", {}, "minutes"},
    {"queue", "--queue=", &Request::queue, "-q"},
    {"account", "--bank=", &Request::account, "-B"},
    {"jobname", "--job-name=", &Request::jobname},
    {"output", "--output=", output},
    {"error", "--error=", error},
    {"array", "", Option::Unsupported{"a batch job cannot be an array"}},
    {.resource = "dependency", .flag = "--dependency=", .value = dependencies, .adds_up = true},
    {"exclusive", "--exclusive", exclusive, "-x"},
    {.resource = "constraint", .flag = "--requires=", .value = &Request::constraint, .adds_up = true},
    {"requeue"},
});

}  // namespace detail::flux

namespace dialects {

[[nodiscard]] inline Dialect flux() {
  return {.name = "flux",
          .submitter = "flux batch",
          .pragma = "# flux:",
          .other_pragma = "#flux:",
          .options = {detail::flux::options.begin(), detail::flux::options.end()},
          .body = detail::flux::body,
          .quote = detail::flux::quote,
          .is_job_id = detail::flux::is_job_id,
          .launcher = "flux run",
          .tells_launcher_the_tasks = false};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
