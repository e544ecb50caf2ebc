#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "jobmeta/script/dialects/detail/pbs.hpp"

namespace jobmeta::inline v0_2::detail::torque {

inline void write_nodes(ScriptWriter& out) {
  const Shape& shape = out.shape;
  out.keep_layout_whole();
  const auto gpus = out.gpus();
  if (gpus) out.tasks_per_node("gpus_per_node");
  std::string nodes;
  for (const Shape::Chunk chunk : shape.chunks()) {
    append_item(nodes, "+",
                cat({chunk.nodes, ":ppn=", chunk.tasks * shape.omp, gpus ? cat({":gpus=", *gpus}) : ""}));
  }
  out.directive({"-l nodes=", nodes});
  if (const auto memory = out.mebibytes()) {
    // mem is ignored on several nodes; pmem is for each process.
    const std::int64_t tasks = out.tasks_per_node("memory_per_node");
    out.directive(
        {shape.nodes == 1 ? cat({"-l mem=", *memory}) : cat({"-l pmem=", divide_up(*memory, tasks)}), "mb"});
  }
  if (out.exclusive()) out.directive({"-n"});
  // The node file has a line for each core.
  if (shape.omp > 1) out.launch.host_lister = cat({"awk 'NR % ", shape.omp, R"( == 1' "$PBS_NODEFILE")"});
}

inline void write(ScriptWriter& out) {
  constexpr std::size_t longest_name = 256;
  const std::string name = out.text("jobname").value_or("a");
  if (name.size() > longest_name || !is_letter(name[0]) ||
      !is_alphanumeric_or(name, "!#$%&()*+-./:;<=>?@[]^_{|}~")) {
    out.refuse(
        "jobname",
        "a name starts with a letter and has up to 256 ASCII characters, without spaces, commas or quotes");
  }
  write_nodes(out);
  if (const auto array = out.array()) {
    for (const JobArray::Range& range : array->ranges) {
      if (range.step != 1 && range.first != range.last) {
        out.refuse("array", "it takes no step; list the indices");
      }
    }
    out.directive({"-t ", array->indices(), array->limit_suffix()});
  }
  pbs::write_common(out, true);
}

inline constexpr Scheduler scheduler = pbs::dialect("torque", "PBS_ARRAYID", write);

}  // namespace jobmeta::inline v0_2::detail::torque
