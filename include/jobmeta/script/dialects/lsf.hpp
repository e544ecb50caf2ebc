#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::lsf {

/// IBM documents no escapes, so whatever bsub or a shell behind it might interpret is refused.
inline std::string quote(std::string_view text) { return plain_quoted(text, "\"'\\`$#", "LSF"); }

inline Option::Values span(const Request& request) {
  if (!request.nodes || request.is_left_to_site("mpi_per_node")) return {};
  if (!request.fills_nodes())
    throw Refusal("nodes", "it fills every host but the last, which would take fewer");
  return {cat({"\"span[ptile=", *request.mpi_per_node, "]\""})};
}

inline Option::Values affinity(const Request& request) {
  if (request.omp == 1) return {};
  return {cat({"\"affinity[core(", request.omp, ")]\""})};
}

/// Without a scope, the site decides whether an amount is for each task, each host or the job.
inline std::string_view scope(const Request& request) { return request.mpi > 1 ? "/host" : ""; }

inline Option::Values gpus(const Request& request) {
  if (!request.gpus_per_node) return {};
  return {cat({"\"num=", *request.gpus_per_node, scope(request), "\""})};
}

inline Option::Values reserved_memory(const Request& request) {
  if (!request.memory_per_node) return {};
  return {cat({"\"rusage[mem=", *mebibytes_per_node(request), "MB", scope(request), "]\""})};
}

inline Option::Values memory_limit(const Request& request) {
  if (!request.memory_per_node) return {};
  return {cat({*mebibytes_per_node(request), "MB"})};
}

/// Hours and minutes.
inline Option::Values time(const Request& request) {
  if (!request.time) return {};
  const std::string clock = clock_text(divide_up(request.time->count(), 60) * 60);
  return {clock.substr(0, clock.rfind(':'))};
}

inline Option::Values name(const Request& request) {
  constexpr std::size_t longest = 4094;
  if (!request.jobname) return {};
  if (request.jobname->size() > longest || contains_any(*request.jobname, "[]")) {
    throw Refusal("jobname", "a name has up to 4094 bytes and no brackets");
  }
  if (request.array) return {};
  return {quote(*request.jobname)};
}

/// An array's indices are part of its name.
inline Option::Values array(const Request& request) {
  constexpr std::size_t longest = 255;
  if (!request.array) return {};
  const std::string stem = request.jobname.value_or("job");
  const std::string indices = request.array->indices();
  if (!is_alphanumeric_or(stem, "._-"))
    throw Refusal("jobname", "an array's name has only letters, digits and . _ -");
  if (request.array->ranges[0].first < 1) throw Refusal("array", "indices start at 1");
  if (indices.size() > longest) throw Refusal("array", "the indices take over 255 characters");
  return {cat({"\"", stem, "[", indices, "]", request.array->limit_suffix(), "\""})};
}

/// `12`, or `12[3]` for an array's element.
inline bool is_job_id(std::string_view text) {
  if (take_while(text, decimal_digits).empty()) return false;
  return text.empty() || (skip(text, "[") && !take_while(text, decimal_digits).empty() && text == "]");
}

inline Option::Values dependencies(const Request& request) {
  constexpr std::array<Named<Dependency::Kind>, 4> words{{
      {"done", Dependency::Kind::succeeded},
      {"ended", Dependency::Kind::ended},
      {"exit", Dependency::Kind::failed},
      {"started", Dependency::Kind::started},
  }};
  if (request.dependencies.empty()) return {};
  std::string conditions;
  for (const Dependency& dependency : request.dependencies) {
    append_item(conditions, " && ", cat({name_of(dependency.kind, words), "(", dependency.job, ")"}));
  }
  return {cat({"\"", conditions, "\""})};
}

inline ScriptBody body(const Request& /*request*/) { return {.setup = "cd \"$LS_SUBCWD\" || exit 1\n"}; }

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "-n ", &Request::mpi},
    {.resource = "nodes", .flag = "-R ", .value = span, .adds_up = true},
    {"mpi_per_node"},

    {.resource = "omp", .flag = "-R ", .value = affinity, .adds_up = true},
    {"gpus_per_node", "-gpu ", gpus},
    {.resource = "memory_per_node", .flag = "-R ", .value = reserved_memory, .adds_up = true},
    {"memory_per_node", "-M ", memory_limit, "", {}, "a unit that the site chooses"},
    {"time", "-W ", time, "", {}, "minutes"},
    {"queue", "-q ", &Request::queue},
    {"account", "-P ", &Request::account},
    {"jobname", "-J ", name},
    {"array", "-J ", array},
    {"output", "-oo ", &Request::output},
    {"error", "-eo ", &Request::error},
    {"dependency", "-w ", dependencies},
    {"exclusive", "-x", &Request::exclusive},
});

}  // namespace detail::lsf

namespace dialects {

[[nodiscard]] inline Dialect lsf() {
  return {.name = "lsf",
          .submitter = "bsub",
          .pragma = "#BSUB",
          .tag = "-",
          .separator = " ",
          .options = {detail::lsf::options.begin(), detail::lsf::options.end()},
          .body = detail::lsf::body,
          .quote = detail::lsf::quote,
          .is_job_id = detail::lsf::is_job_id,
          .array_index = "LSB_JOBINDEX"};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
