#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// Grid Engine. A job asks for slots, one for each core, and its parallel environment decides where they lie.
namespace jobmeta::inline v0_2 {
namespace detail::sge {

inline constexpr std::string_view default_environment = "mpi";

/// Quotes vanish and # cuts a value short, wherever they stand.
inline std::string quote(std::string_view text) { return plain_quoted(text, "\"'#", "Grid Engine"); }

inline std::int64_t slots(const Request& request) { return request.mpi * request.cores_per_task; }

inline bool chooses_environment(const Request& request) {
  const std::optional<DialectValue> chosen = request.dialect_value("parallel_environment");
  return !chosen || chosen->is_given || chosen->text != default_environment;
}

inline Option::Values environment(const Request& request) {
  const std::optional<DialectValue> chosen = request.dialect_value("parallel_environment");
  if (slots(request) == 1 && !(chosen && chooses_environment(request))) return {};
  if (!chosen) throw Refusal("mpi", "several slots need a parallel_environment");
  return {cat({quote(chosen->text), " ", slots(request)})};
}

inline Option::Values memory(const Request& request) {
  if (request.memory_per_core) return count_value(mebibytes(request.memory_per_core->count), "M");
  const std::optional<std::int64_t> of_node = mebibytes_for(request, 1);
  if (!of_node) return {};
  return count_value(divide_up(*of_node, *request.mpi_per_node * request.cores_per_task), "M");
}

/// Jobs and accounts are named by one rule.
inline Option::Values object_name(std::string_view resource, const std::optional<std::string>& text) {
  constexpr std::size_t longest = 511;
  if (!text) return {};
  const bool is_reserved = is_one_of(lowered(*text), {"none", "all", "template"});
  if (text->size() > longest || is_reserved || !is_alphanumeric_or(*text, "_.-,%$=+()[]|")) {
    throw Refusal(
        resource,
        "a name has up to 511 letters, digits and _ . - , % $ = + ( ) [ ] |, and is not NONE, ALL or "
        "TEMPLATE");
  }
  return {quote(*text)};
}

inline Option::Values account(const Request& request) { return object_name("account", request.account); }

inline Option::Values name(const Request& request) {
  if (request.jobname && is_digit(request.jobname->front()))
    throw Refusal("jobname", "it cannot start with a digit");
  return object_name("jobname", request.jobname);
}

/// What comes before a colon is a host, so a path that has one gets an empty host first.
inline Option::Values path(std::string_view resource, const std::optional<std::string>& file) {
  if (!file) return {};
  if (contains(*file, ',')) throw Refusal(resource, "a comma separates paths");
  return {quote((contains(*file, ':') ? ":" : "") + *file)};
}

inline Option::Values output(const Request& request) { return path("output", request.output); }
inline Option::Values error(const Request& request) { return path("error", request.error); }

inline Option::Values array(const Request& request) {
  if (!request.array) return {};
  if (request.array->ranges.size() > 1 || request.array->ranges[0].first < 1) {
    throw Refusal("array", "it takes one range, from 1 up; submit a job for each of a list");
  }
  return {request.array->indices()};
}

inline Option::Values array_limit(const Request& request) {
  if (!request.array || !request.array->limit) return {};
  return {cat({*request.array->limit})};
}

inline Option::Values dependencies(const Request& request) {
  std::string jobs;
  for (const Dependency& dependency : request.dependencies) {
    if (dependency.kind != Dependency::Kind::ended) {
      throw Refusal("dependency",
                    "a job can only wait for others to end, however they do; write afterany:ID");
    }
    append_item(jobs, ",", dependency.job);
  }
  return unless_empty(jobs);
}

/// Grid Engine ignores the #! line.
inline Option::Values shell(const Request& request) { return {quote(request.shell.front())}; }

/// The options of the #! line as a command. Grid Engine starts a login shell by itself.
inline std::string shell_options(const Request& request) {
  Command set{"set"};
  for (std::string word : Command(request.shell.begin() + 1, request.shell.end())) {
    if (word == "--login") continue;
    if (word.starts_with('-')) std::erase(word, 'l');
    if (word != "-") set.push_back(word);
  }
  return set.size() > 1 ? shell_command(set) + '\n' : "";
}

/// No directive asks for a layout, so the script checks that it got the one that was asked for.
inline std::string layout_check(const Request& request) {
  const bool asks_nodes = request.asks_nodes && !request.is_left_to_site("nodes");
  const char* resource = asks_nodes ? "nodes" : "mpi_per_node";
  const bool is_asked =
      request.asks_nodes || request.asks_mpi_per_node || (request.has_parts() && request.is_even());
  if (slots(request) == 1 || !is_asked || request.is_left_to_site(resource)) return "";
  if (!chooses_environment(request)) {
    throw Refusal(resource,
                  "the parallel environment places the slots; set parallel_environment to one whose "
                  "allocation rule gives this layout");
  }
  const std::int64_t most = *request.mpi_per_node * request.cores_per_task;
  return cat({R"([ "$NHOSTS" = )", *request.nodes, R"( ] || { echo "asked for )", *request.nodes,
              R"( node(s), but the parallel environment gave $NHOSTS" >&2; exit 1; })", "\n",
              "awk '(slots[$1] += $2) > ", most, R"( { exit 1 }' "$PE_HOSTFILE" ||)",
              "\n  { echo 'the parallel environment put more than ", most,
              " slots on one node' >&2; exit 1; }\n"});
}

/// Prints the host of each task whose cores all lie on it.
inline std::string host_lister(const Request& request) {
  const std::int64_t cores = request.cores_per_task;
  return cat({"awk '{ for (slots[$1] += $2; slots[$1] >= ", cores, "; slots[$1] -= ", cores,
              R"() print $1 }' "$PE_HOSTFILE")"});
}

/// Nor does any directive keep the cores of a task together.
inline std::string cores_check(const Request& request) {
  if (request.cores_per_task == 1 || request.is_left_to_site("parallel_environment")) return "";
  return cat({"[ \"$(", host_lister(request), " | wc -l)\" -eq ", request.mpi,
              " ] ||\n  { echo 'the parallel environment spread the ", request.cores_per_task,
              " cores of a task over several nodes; set parallel_environment to one that keeps them "
              "together' >&2; exit 1; }\n"});
}

inline ScriptBody body(const Request& request) {
  ScriptBody parts{.setup = layout_check(request) + cores_check(request) + shell_options(request),
                   // Status 99 would rerun the job, and 100 would leave it in the queue.
                   .after_command = "case $JOBMETA_STATUS in 99 | 100) exit 1 ;; esac\n"};
  if (slots(request) > 1) parts.hosts = {.lister = host_lister(request)};
  return parts;
}

inline constexpr auto options = std::to_array<Option>({
    {"parallel_environment", "-pe ", environment},
    {"mpi"},
    {"omp"},
    {"nodes"},
    {"mpi_per_node"},

    {"cores_per_task"},
    {"gpus_per_node", "", up_to_site},
    {"gpus_per_task", "", up_to_site},
    {"gpu_type", "", up_to_site},
    {"", "-l h_vmem=", memory},
    {"memory_per_node"},
    {"memory_per_core"},
    {"time", "-l h_rt=", clock_time},
    {"queue", "-q ", &Request::queue},
    {"account", "-A ", account},
    {"jobname", "-N ", name},
    {"output", "-o ", output},
    {"error", "-e ", error},
    {"array", "-t ", array},
    {"array", "-tc ", array_limit},
    {"dependency", "-hold_jid ", dependencies},
    {"exclusive", "", up_to_site},
    {"qos", "", up_to_site},
    {.resource = "constraint", .flag = "-l ", .value = &Request::constraint, .adds_up = true},
    {"reservation", "-ar ", &Request::reservation},
    {"mail", "-M ", &Request::mail},
    {"mail_on", "-m ", mail_letters},
    {"requeue", "-r ", requeue_letter},
    {"", "-S ", shell},
    {"", "-cwd", always},
});

}  // namespace detail::sge

namespace dialects {

[[nodiscard]] inline Dialect sge() {
  return {.name = "sge",
          .submitter = "qsub",
          .pragma = "#$",
          .reach = DirectiveReach::whole_script,
          .tag = "-",
          .separator = " ",
          .options = {detail::sge::options.begin(), detail::sge::options.end()},
          .resources = {{.name = "parallel_environment",
                         .default_value = detail::sge::default_environment,
                         .format = Format::text,
                         .description = "parallel environment, which places the slots"}},
          .body = detail::sge::body,
          .quote = detail::sge::quote,
          .splits_at_commas = true,
          .is_job_id = detail::is_digits,
          .array_index = "SGE_TASK_ID",
          .hydra_bootstrap = "sge"};
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
