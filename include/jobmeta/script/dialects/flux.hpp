#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/amounts.hpp"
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
  if (!request.gpus_per_node) return {};
  require_layout(request, "gpus_per_node");
  if (!request.is_even() || *request.gpus_per_node % *request.mpi_per_node != 0) {
    throw Refusal("gpus_per_node", "each task must get the same whole number of GPUs");
  }
  return {cat({*request.gpus_per_node / *request.mpi_per_node})};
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

inline ScriptBody body(const Request& request) {
  const Option::Values gpus = gpus_per_task(request);
  return {.launcher_options = gpus.empty() ? "" : "-g " + gpus.front()};
}

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "-n ", &Request::mpi, "--nslots"},
    {"omp", "-c ", &Request::omp, "--cores-per-slot"},
    {"nodes", "-N ", &Request::nodes, "--nodes"},
    {"mpi_per_node"},

    {"gpus_per_node", "-g ", gpus_per_task, "--gpus-per-slot"},
    {"memory_per_node", "", Option::Unsupported{"Flux has no option for memory"}},
    {"time", "-t ", time, "--time-limit", {}, "minutes"},
    {"queue", "--queue=", &Request::queue, "-q"},
    {"account", "--bank=", &Request::account, "-B"},
    {"jobname", "--job-name=", &Request::jobname},
    {"output", "--output=", &Request::output},
    {"error", "--error=", &Request::error},
    {"array", "", Option::Unsupported{"a batch job cannot be an array"}},
    {.resource = "dependency", .flag = "--dependency=", .value = dependencies, .adds_up = true},
    {"exclusive", "--exclusive", exclusive, "-x"},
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
