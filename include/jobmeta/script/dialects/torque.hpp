#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::torque {

inline Option::Values nodes(const Request& request) {
  pbs::keep_layout_whole(request);
  if (request.gpus_per_node) require_layout(request, "gpus_per_node");
  const std::string gpus = request.gpus_per_node ? cat({":gpus=", *request.gpus_per_node}) : "";
  std::string chunks;
  for (const NodeGroup group : request.node_groups()) {
    append_item(chunks, "+", cat({group.nodes, ":ppn=", group.tasks_per_node * request.omp, gpus}));
  }
  return {chunks};
}

/// `mem` is ignored on several nodes.
inline Option::Values memory_of_job(const Request& request) {
  if (!request.memory_per_node || request.nodes != 1) return {};
  return {cat({*mebibytes_per_node(request), "mb"})};
}

inline Option::Values memory_of_process(const Request& request) {
  const auto mebibytes = mebibytes_per_node(request);
  if (!mebibytes || request.nodes == 1) return {};
  require_layout(request, "memory_per_node");
  return {cat({divide_up(*mebibytes, *request.mpi_per_node), "mb"})};
}

/// Torque takes no step, so such a range becomes a list, as long as that fits a directive.
inline Option::Values array(const Request& request) {
  constexpr std::int64_t most_listed = 100;
  if (!request.array) return {};
  std::string list;
  for (const JobArray::Range& range : request.array->ranges) {
    if (range.step == 1) {
      append_item(list, ",", range.text());
      continue;
    }
    if ((range.last - range.first) / range.step >= most_listed) {
      throw Refusal("array",
                    cat({"it takes no step, and only ", most_listed, " indices are listed in place of one"}));
    }
    for (std::int64_t index = range.first; index <= range.last; index += range.step)
      append_item(list, ",", index);
  }
  return {list + request.array->limit_suffix()};
}

inline Option::Values name(const Request& request) {
  constexpr std::size_t longest = 256;
  if (!request.jobname) return {};
  const std::string& text = *request.jobname;
  if (text.size() > longest || !is_letter(text[0]) ||
      !is_alphanumeric_or(text, "!#$%&()*+-./:;<=>?@[]^_{|}~")) {
    throw Refusal(
        "jobname",
        "a name starts with a letter and has up to 256 ASCII characters, without spaces, commas or quotes");
  }
  return {pbs::quote(text)};
}

inline Option::Values output(const Request& request) { return pbs::path("output", request.output, " \t"); }
inline Option::Values error(const Request& request) { return pbs::path("error", request.error, " \t"); }

/// Waiting for a whole array has words of its own, such as afterokarray and afterstartarray.
inline Option::Values dependencies(const Request& request) {
  std::string conditions;
  for (const Dependency& dependency : request.dependencies) {
    std::string word(dependency.word());
    if (contains(dependency.job, "[]"))
      word += dependency.kind == Dependency::Kind::started ? "startarray" : "array";
    append_item(conditions, ",", cat({word, ":", dependency.job}));
  }
  return unless_empty(conditions);
}

inline ScriptBody body(const Request& request) {
  ScriptBody parts{.setup = std::string(pbs::enter_directory)};
  // The node file has a line for each core.
  if (request.omp > 1) parts.host_lister = cat({"awk 'NR % ", request.omp, R"( == 1' "$PBS_NODEFILE")"});
  return parts;
}

inline constexpr auto options = std::to_array<Option>({
    {"", "-l nodes=", nodes},
    {"mpi"},
    {"omp"},
    {"nodes"},
    {"mpi_per_node"},

    {"gpus_per_node"},
    {"memory_per_node", "-l mem=", memory_of_job},
    {"memory_per_node", "-l pmem=", memory_of_process},
    {"exclusive", "-n", &Request::exclusive},
    {"array", "-t ", array},
    {"time", "-l walltime=", clock_time},
    {"queue", "-q ", &Request::queue},
    {"account", "-A ", &Request::account},
    {"jobname", "-N ", name},
    {"output", "-o ", output},
    {"error", "-e ", error},
    {"dependency", "-W depend=", dependencies},
    {"", "-S ", pbs::shell},
});

}  // namespace detail::torque

namespace dialects {

[[nodiscard]] inline Dialect torque() {
  const auto& options = detail::torque::options;
  return detail::pbs::dialect("torque", {options.begin(), options.end()}, detail::torque::body,
                              "PBS_ARRAYID");
}

}  // namespace dialects

}  // namespace jobmeta::inline v0_2
