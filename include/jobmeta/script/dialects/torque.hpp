#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {
namespace detail::torque {

inline bool writes_nodes(const Request& request) {
  return !request.is_left_to_site("nodes") && !request.is_left_to_site("mpi");
}

inline bool writes_cores(const Request& request) {
  return writes_nodes(request) && !request.is_left_to_site("mpi_per_node") &&
         !request.is_left_to_site("cores_per_task");
}

/// Chunks of different sizes can land on one host and never start, so every node is booked like the fullest.
inline NodeGroup booked(const Request& request) {
  return {request.nodes.value_or(request.mpi), request.node_groups().front().tasks_per_node};
}

inline Option::Values nodes(const Request& request) {
  for (const char* resource : {"nodes", "mpi"}) pbs::require_own_nodes(request, resource);
  const auto [count, tasks] = booked(request);
  std::string parts;
  if (const auto gpus = gpus_for(request, tasks)) append(parts, {":gpus=", *gpus});
  if (request.constraint) {
    const std::string constraint = directive_part("constraint", *request.constraint, "_-.:,");
    for (const std::string_view property : split(constraint, ":,")) append(parts, {":", property});
  }
  parts += additions_text(request);
  if (writes_nodes(request)) {
    return {cat({count, writes_cores(request) ? cat({":ppn=", tasks * request.cores_per_task}) : "", parts})};
  }
  if (parts.empty()) return {};
  throw Refusal("nodes", cat({"this machine does not write -l nodes, in which ", parts, " belongs"}));
}

/// `pmem` would be for each core at some sites and for each process at others. `mem` is shared out over the
/// nodes.
inline Option::Values memory(const Request& request) {
  return count_value(in_all(request, mebibytes_for), "mb");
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
  if (text.size() > longest || !is_letter(text[0]) || !is_alphanumeric_or(text, "!#%*+-.:=?@[]^_~")) {
    throw Refusal("jobname",
                  "a name starts with a letter and has up to 256 letters, digits and !#%*+-.:=?@[]^_~");
  }
  return {pbs::quote(text)};
}

/// Torque expands a path as a shell would when it copies the file, and drops the file if that goes wrong.
inline void check_path(std::string_view resource, std::string_view path) {
  pbs::check_path(resource, path);
  while (!path.empty()) {
    const bool is_variable = skip(path, "$");
    const bool is_braced = is_variable && skip(path, "{");
    const std::string_view word =
        take_while(path, cat({letters, decimal_digits, is_variable ? "_" : "_-./,+=@%^~!#"}));
    const bool is_known =
        is_one_of(word, {"PBS_JOBID", "PBS_JOBNAME", "HOME"}) && (!is_braced || skip(path, "}"));
    if (is_variable ? !is_known : word.empty()) {
      throw Refusal(resource,
                    "the file would be lost; a path may have only ASCII letters, digits, _-./,+=@%^~!#, "
                    "$PBS_JOBID, $PBS_JOBNAME and $HOME");
    }
  }
}

inline Option::Values qos(const Request& request) {
  return unless_empty(directive_part("qos", request.qos.value_or("")));
}

inline Option::Values reservation(const Request& request) {
  return unless_empty(directive_part("reservation", request.reservation.value_or("")));
}

/// `a` is for a job that Torque ends, and `f` for one that exits with an error.
inline Option::Values mail_events(const Request& request) {
  return unless_empty(request.mail_on ? request.mail_on->text("b", "e", request.mail_on->end ? "a" : "af")
                                      : "");
}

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

/// The node file has a line for each core that was booked.
inline TaskHosts hosts(const Request& request) {
  if (!writes_cores(request)) return pbs::hosts_by_layout(request);
  const std::int64_t cores = request.cores_per_task;
  const std::vector<NodeGroup> groups = request.node_groups();
  if (cores == 1 && groups.size() == 1) return {.file = std::string(pbs::node_file)};
  std::string test = cat({"(NR - 1) % ", cores, " == 0"});
  if (groups.size() > 1) {
    const std::int64_t lines = groups[0].tasks_per_node * cores;
    append(test, {" && (NR <= ", groups[0].nodes * lines, " || (NR - 1) % ", lines, " < ",
                  groups[1].tasks_per_node * cores, ")"});
  }
  return {.lister = cat({"awk '", test, "' ", pbs::node_file})};
}

inline ScriptBody body(const Request& request) {
  return {.setup = std::string(pbs::enter_directory), .hosts = hosts(request)};
}

inline constexpr auto options = std::to_array<Option>({
    {"", "-l nodes=", nodes},
    {"mpi"},
    {"omp"},
    {"nodes"},
    {"mpi_per_node"},

    {"cores_per_task"},
    {"gpus_per_node"},
    {"gpus_per_task"},
    {"gpu_type", "", up_to_site},
    {"constraint"},
    {"", "-l mem=", memory},
    {"memory_per_node"},
    {"memory_per_core"},
    {"exclusive", "-n", &Request::exclusive},
    {"array", "-t ", array},
    {"time", "-l walltime=", clock_time},
    {"queue", "-q ", &Request::queue},
    {"account", "-A ", &Request::account},
    {"jobname", "-N ", name},
    {"output", "-o ", pbs::output<check_path>},
    {"error", "-e ", pbs::error<check_path>},
    {.resource = "error", .flag = "-j ", .value = pbs::joined_streams, .adds_up = true},
    {"dependency", "-W depend=", dependencies},
    {"qos", "-l qos=", qos},
    {"reservation", "-l advres=", reservation},
    {"mail_on", "-m ", mail_events},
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
