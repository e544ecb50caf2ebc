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

/// SBATCH_ variables beat the script, so those that would overrule one of its directives are taken away.
inline Command wrap_submitter(const Command& submitter, std::string_view script) {
  std::string options;
  for (std::string_view line : split(script, "\n")) {
    if (!skip(line, "#SBATCH")) continue;
    for (std::string_view word : split(line)) {
      append(options, {" ", word.starts_with("--") ? take_until(word, '=') : word.substr(0, 2), " "});
    }
  }
  Command command{"env"};
  for (const std::string_view row :
       split("PARTITION,--partition,-p ACCOUNT,--account,-A TIMELIMIT,--time,-t JOB_NAME,--job-name,-J "
             "OUTPUT,--output,-o "
             "ERROR,--error,-e ARRAY_INX,--array,-a MEM_PER_NODE,--mem GRES,--gres QOS,--qos,-q "
             "CONSTRAINT,--constraint,-C RESERVATION,--reservation")) {
    std::string_view spellings = row;
    const std::string_view variable = take_until(spellings, ',');
    while (!spellings.empty()) {
      if (is_listed(take_until(spellings, ','), options)) {
        extend(command, {"-u", cat({"SBATCH_", variable})});
      }
    }
  }
  if (command.size() == 1) return submitter;
  extend(command, submitter);
  return command;
}

inline std::optional<SeenId> read_id(std::string_view line) {
  const bool is_sure = skip(line, "Submitted batch job ");
  JobId job{std::string(take_while(line, decimal_digits))};
  if (skip(line, is_sure ? " on cluster " : ";") && is_job_id(line)) job.cluster = line;
  if (job.id.empty() || (!is_sure && !line.empty() && !job.cluster)) return std::nullopt;
  return SeenId{job, is_sure};
}

inline JobState status(const Connection& connection, const JobId& job) {
  constexpr StateWords words{
      " COMPLETED ", " CANCELLED REVOKED ",
      " FAILED TIMEOUT NODE_FAIL OUT_OF_MEMORY BOOT_FAIL DEADLINE PREEMPTED LAUNCH_FAILED ",
      " PENDING CONFIGURING REQUEUED REQUEUE_HOLD REQUEUE_FED RESV_DEL_HOLD SPECIAL_EXIT ",
      " RUNNING COMPLETING SUSPENDED STOPPED RESIZING SIGNALING STAGE_OUT "};
  const auto ask = [&](Command command) {
    if (job.cluster) extend(command, {"--clusters", *job.cluster});
    extend(command, {"--noheader", "--jobs", job.id});
    return run(connection, command);
  };
  const Outcome queue = ask({"squeue", "--states=all", "--format=%T"});
  const JobState queued = queue.says("Invalid job id") ? JobState::unknown : words.of_lines(queue.checked());
  if (is_active(queued)) return queued;
  // The queue forgets jobs, and an array's first elements, minutes after they end.
  const Outcome records = ask({"sacct", "--allocations", "--parsable2", "--format=State"});
  if (!records.ok() && (queued != JobState::unknown || records.says("storage is disabled"))) return queued;
  const JobState recorded = words.of_lines(records.checked());
  return queued == JobState::unknown || (recorded > queued && !is_active(recorded)) ? recorded : queued;
}

inline Command cancel(const JobId& job) {
  return job.cluster ? Command{"scancel", "--clusters", *job.cluster, job.id} : Command{"scancel", job.id};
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
                                     .read_id = read_id,
                                     .status = status,
                                     .cancel = cancel,
                                     .add_resources = add_resources,
                                     .wrap_submitter = wrap_submitter};

}  // namespace jobmeta::inline v0_2::detail::slurm
