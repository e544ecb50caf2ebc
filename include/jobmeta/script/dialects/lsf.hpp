#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::lsf {

/// IBM documents no escapes, so whatever bsub or a shell behind it might interpret is refused.
inline std::string quote(std::string_view text) { return plain_quoted(text, "\"'\\`$#", "LSF"); }

/// What a site has -n count, or that it takes whole nodes instead.
enum class Booking { tasks, cores, nodes };

inline Booking booking(const Request& request) {
  constexpr std::array<Named<Booking>, 3> words{
      {{"tasks", Booking::tasks}, {"cores", Booking::cores}, {"nodes", Booking::nodes}}};
  const std::optional<DialectValue> chosen = request.dialect_value("book_by");
  return chosen ? choose("value of book_by", chosen->text, words).value : Booking::tasks;
}

inline std::int64_t slots_per_task(const Request& request) {
  return booking(request) == Booking::cores ? request.cores_per_task : 1;
}

inline Option::Values slots(const Request& request) {
  if (booking(request) == Booking::nodes) return {};
  return count_value(request.mpi * slots_per_task(request));
}

inline Option::Values nodes(const Request& request) {
  if (booking(request) != Booking::nodes) return {};
  require_layout(request, "mpi");
  return count_value(request.nodes);
}

inline Option::Values span(const Request& request) {
  if (booking(request) == Booking::nodes || request.is_left_to_site("mpi_per_node")) return {};
  const std::int64_t each = slots_per_task(request);
  if (!request.nodes) return unless_empty(each > 1 ? cat({"\"span[block=", each, "]\""}) : "");
  if (!request.fills_nodes())
    throw Refusal("nodes", "it fills every host but the last, which would take fewer");
  if (request.nodes == 1 && booking(request) == Booking::cores) return {"\"span[hosts=1]\""};
  return {cat({"\"span[ptile=", *request.mpi_per_node * each, "]\""})};
}

inline Option::Values affinity(const Request& request) {
  if (request.cores_per_task == 1 || booking(request) != Booking::tasks) return {};
  return {cat({"\"affinity[core(", request.cores_per_task, ")]\""})};
}

/// Without a scope, the site decides whether an amount is for each slot, each host or the job.
inline std::string_view scope(const Request& request, std::string_view word) {
  return request.mpi * slots_per_task(request) > 1 ? word : "";
}

/// Whole nodes come with their GPUs.
inline Option::Values gpus(const Request& request) {
  if (booking(request) == Booking::nodes) {
    if (request.gpu_type) throw Refusal("gpu_type", "whole nodes come with the GPUs that they have");
    return {};
  }
  require_gpu_count(request);
  if (!request.asks_gpus_per_node && !request.asks_gpus_per_task) return {};
  const bool is_by_task = !request.asks_gpus_per_node && slots_per_task(request) == 1;
  if (!is_by_task && !request.gpus_per_node) require_layout(request, "gpus_per_task");
  const std::string type = request.gpu_type ? ":gmodel=" + directive_part("gpu_type", *request.gpu_type) : "";
  return {cat({"\"num=", is_by_task ? *request.gpus_per_task : *request.gpus_per_node,
               scope(request, is_by_task ? "/task" : "/host"), type, additions_text(request, "=yes"), "\""})};
}

/// That of a host, or of a slot if it was asked for by the core.
inline std::optional<std::int64_t> memory(const Request& request) {
  if (!request.memory_per_core) return mebibytes_per_node(request);
  return mebibytes(request.memory_per_core->count * (request.cores_per_task / slots_per_task(request)));
}

inline Option::Values reserved_memory(const Request& request) {
  if (!memory(request)) return {};
  return {cat({"\"rusage[mem=", *memory(request), "MB",
               scope(request, request.memory_per_core ? "/task" : "/host"), "]\""})};
}

/// By default the limit is on each process, which may have several slots.
inline Option::Values memory_limit(const Request& request) {
  return count_value(request.memory_per_core ? mebibytes_for(request, 1) : memory(request), "MB");
}

/// Without this switch, a host's limit is -M times its slots.
inline Option::Values limits_each_host(const Request& request) {
  return Option::Values(request.memory_per_node && !scope(request, "/host").empty() ? 1 : 0);
}

inline Option::Values constraint(const Request& request) {
  if (!request.constraint) return {};
  if (contains_any(*request.constraint, "[]"))
    throw Refusal("constraint", "it goes inside select[], so it has no brackets");
  return {quote("select[" + *request.constraint + "]")};
}

/// Without -eo, both streams go to the one file.
inline Option::Values error(const Request& request) {
  if (!request.error || has_one_file(request)) return {};
  return {quote(*request.error)};
}

inline Option::Values mail_on_begin(const Request& request) {
  return Option::Values(request.mail_on && request.mail_on->begin ? 1 : 0);
}

/// `-N` is for any end, and `-Ne` for a failure.
inline Option::Values mail_on_end(const Request& request) {
  if (!request.mail_on || !(request.mail_on->end || request.mail_on->fail)) return {};
  return {request.mail_on->end ? "" : "e"};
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

inline constexpr std::string_view node_file = "\"$LSB_DJOB_HOSTFILE\"";

/// The node file has a line for each slot. With whole nodes, the site's own launcher finds them.
inline TaskHosts hosts(const Request& request) {
  if (booking(request) == Booking::nodes) return {};
  if (slots_per_task(request) > 1)
    return {.lister = cat({"awk '(NR - 1) % ", request.cores_per_task, " == 0' ", node_file})};
  if (request.cores_per_task == 1 || !request.nodes) return {.file = std::string(node_file)};
  // IBM does not say whether the cores of `affinity` count as slots.
  return {.lister = cat({hosts_by_count(node_file, {{*request.nodes, *request.mpi_per_node}}), " | head -n ",
                         request.mpi})};
}

inline ScriptBody body(const Request& request) {
  return {.setup = "cd \"$LS_SUBCWD\" || exit 1\n", .hosts = hosts(request)};
}

inline constexpr auto options = std::to_array<Option>({
    {"mpi", "-n ", slots},
    {"nodes", "-nnodes ", nodes},
    {.resource = "nodes", .flag = "-R ", .value = span, .adds_up = true},
    {"mpi_per_node"},

    {.resource = "cores_per_task", .flag = "-R ", .value = affinity, .adds_up = true},
    {"omp"},
    {"", "-gpu ", gpus},
    {"gpus_per_node"},
    {"gpus_per_task"},
    {"gpu_type"},
    {.flag = "-R ", .value = reserved_memory, .adds_up = true},
    {"", "-M ", memory_limit, "", {}, "a unit that the site chooses"},
    {.resource = "memory_per_node", .flag = "-hl", .value = limits_each_host, .adds_up = true},
    {"memory_per_core"},
    {"time", "-W ", time, "", {}, "minutes"},
    {"queue", "-q ", &Request::queue},
    {"account", "-P ", &Request::account},
    {"jobname", "-J ", name},
    {"array", "-J ", array},
    {"output", "-oo ", &Request::output},
    {"error", "-eo ", error},
    {"dependency", "-w ", dependencies},
    {"exclusive", "-x", &Request::exclusive},
    {"qos", "", up_to_site},
    {.resource = "constraint", .flag = "-R ", .value = constraint, .adds_up = true},
    {"reservation", "-U ", &Request::reservation},
    {"mail", "-u ", &Request::mail},
    {"mail_on", "-B", mail_on_begin},
    {"mail_on", "-N", mail_on_end},
    {"requeue", "-r", if_requeued},
    {"requeue", "-rn", unless_requeued},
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
          .resources = {{.name = "book_by",
                         .format = Format::text,
                         .description = "what the site counts: tasks (the default), cores or nodes"}},
          .body = detail::lsf::body,
          .quote = detail::lsf::quote,
          .takes_additions = true,
          .is_job_id = detail::lsf::is_job_id,
          .array_index = "LSB_JOBINDEX",
          .node_file = std::string(detail::lsf::node_file)};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
