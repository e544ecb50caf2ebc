#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/jobs/job_client.hpp"

namespace jobmeta::inline v0_2::detail::slurm {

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

inline constexpr Client client{"slurm", read_id, status, cancel, wrap_submitter};

}  // namespace jobmeta::inline v0_2::detail::slurm
