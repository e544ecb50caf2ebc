#pragma once

#include <cstddef>
#include <string>

#include "jobmeta/script/dialects/detail/pbs.hpp"

namespace jobmeta::inline v0_2::detail::pbspro {

inline void write_select(ScriptWriter& out) {
  const Shape& shape = out.shape;
  out.keep_layout_whole();
  std::string of_each_node;
  if (const auto gpus = out.gpus()) append(of_each_node, {":ngpus=", *gpus});
  if (const auto memory = out.mebibytes()) append(of_each_node, {":mem=", *memory, "mb"});
  if (!of_each_node.empty()) out.tasks_per_node(out.gpus() ? "gpus_per_node" : "memory_per_node");
  std::string select;
  for (const Shape::Chunk chunk : shape.chunks()) {
    append_item(select, "+",
                cat({chunk.nodes, ":ncpus=", chunk.tasks * shape.omp, ":mpiprocs=", chunk.tasks,
                     ":ompthreads=", shape.omp, of_each_node}));
  }
  out.directive({"-l select=", select});
  // Chunks are not hosts unless they are scattered.
  out.directive({"-l place=", shape.nodes ? "scatter" : "free", out.exclusive() ? ":exclhost" : ""});
}

inline void write_array(ScriptWriter& out) {
  const auto array = out.array();
  if (!array) return;
  if (array->ranges.size() > 1) out.refuse("array", "it takes one range, not a list");
  const JobArray::Range range = array->ranges[0];
  // An array needs two elements, so one runs as a plain job.
  if (range.first == range.last) {
    out.command({"export PBS_ARRAY_INDEX=", range.first});
  } else {
    out.directive({"-J ", range.text(), array->limit_suffix()});
  }
}

inline void write(ScriptWriter& out) {
  constexpr std::size_t longest_name = 230;
  const std::string name = out.text("jobname").value_or("");
  if (name.size() > longest_name || !is_alphanumeric_or(name, "-_+.")) {
    out.refuse("jobname", "a name has up to 230 letters, digits and - _ + .");
  }
  write_select(out);
  write_array(out);
  pbs::write_common(out, false);
}

inline constexpr Scheduler scheduler = pbs::dialect("pbspro", "PBS_ARRAY_INDEX", write);

}  // namespace jobmeta::inline v0_2::detail::pbspro
