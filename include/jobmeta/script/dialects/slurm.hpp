#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/script_writer.hpp"

namespace jobmeta::inline v0_2::detail::slurm {

inline void write_shape(ScriptWriter& out) {
  const Shape& shape = out.shape;
  if (out.writes("mpi")) out.directive({"--ntasks=", shape.mpi});
  if (out.writes("omp")) out.directive({"--cpus-per-task=", shape.omp});
  if (!shape.nodes) return;
  if (out.writes("nodes")) out.directive({"--nodes=", *shape.nodes});
  if (!out.writes("mpi_per_node")) return;
  // Left alone, Slurm fills the first nodes, and on a busy one 22.05 grants too few CPUs for srun to start.
  // Both options book a full node's CPUs on each;
  // where the tasks do not divide evenly, --mincpus keeps their count.
  if (shape.is_even() || shape.asks_per_node) {
    out.directive({"--ntasks-per-node=", *shape.per_node});
  } else {
    out.directive({"--mincpus=", *shape.per_node * shape.omp});
  }
}

/// A file name goes through a second layer, where a backslash escapes and also turns %j and its like off.
inline void write_path(ScriptWriter& out, std::string_view name) {
  const auto path = out.path(name);
  if (!path) return;
  if (contains(*path, '\\') && contains(*path, '%')) out.refuse(name, "a backslash turns the % patterns off");
  if (contains(*path, "%x") && contains(out.text("jobname").value_or(""), '/')) {
    out.refuse(name, "%x would put the / of the job's name into the path");
  }
  out.directive({"--", name, "=", out.quoted(name, escaped(*path, "\\"))});
}

inline void write(ScriptWriter& out) {
  constexpr std::int64_t day = 86400;
  constexpr std::size_t longest_name = 1024;
  write_shape(out);
  if (const auto gpus = out.gpus()) out.directive({"--gres=gpu:", *gpus});
  if (const auto memory = out.mebibytes(true)) out.directive({"--mem=", *memory, *memory == 0 ? "" : "M"});
  if (const auto time = out.seconds()) {
    out.directive({"--time=", *time < day ? "" : cat({*time / day, "-"}), clock_text(*time % day)});
  }
  out.option("--partition=", "queue");
  out.option("--account=", "account");
  if (out.text("jobname").value_or("").size() > longest_name) out.refuse("jobname", "it is over 1024 bytes");
  out.option("--job-name=", "jobname");
  write_path(out, "output");
  write_path(out, "error");
  if (const auto array = out.array()) {
    out.directive({"--array=", array->indices(), array->limit_suffix()});
  }
  std::string conditions;
  for (const Dependency& dependency : out.dependencies()) {
    append_item(conditions, ",", cat({Dependency::portable_words.at(dependency.kind), ":", dependency.job}));
  }
  if (!conditions.empty()) out.directive({"--dependency=", conditions});
  if (out.exclusive()) out.directive({"--exclusive"});
  if (const auto plugin = out.text("mpi_plugin")) {
    out.launch.options = " --mpi=" + shell_quote(*plugin);
    out.command({"export SLURM_MPI_TYPE=", shell_quote(*plugin)});  // For any srun in the extra lines.
  }
}

inline void add_resources(std::vector<ResourceOptions>& resources) {
  resources.push_back(
      {.name = "mpi_plugin", .format = Format::text, .description = "srun's --mpi, such as pmix or pmi2"});
}

inline constexpr Scheduler scheduler{.name = "slurm",
                                     .submitter = "sbatch",
                                     .pragma = "#SBATCH",
                                     .tag = "--",
                                     .separator = "=",
                                     .launcher = "srun",
                                     .array_index = "SLURM_ARRAY_TASK_ID",
                                     .quote = backslash_quoted,
                                     .write = write,
                                     .add_resources = add_resources};

}  // namespace jobmeta::inline v0_2::detail::slurm
