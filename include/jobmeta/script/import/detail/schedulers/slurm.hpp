#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/dialects/detail/limit_text.hpp"
#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/schedulers/slurm_options.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail::slurm::reader {

inline void read_counts(Reading& reading) {
  Counts& counts = reading.counts;
  reading.take_count("--ntasks", counts.tasks);
  reading.take_count("--cpus-per-task", counts.cores_per_task);
  reading.take_count("--tasks-per-node", counts.tasks_per_node);
  reading.take_count("--ntasks-per-node", counts.tasks_per_node);
  if (ScriptOption* option = reading.take("--nodes")) {
    std::string_view most = option->value;
    const std::string_view least = take_until(most, '-');
    counts.line = std::max(counts.line, option->line);
    counts.nodes = reading.count_in(*option, least.substr(0, least.find(',')));
    if (most.empty() ? contains(least, ',') : most != least) {
      reading.leave_unknown(*option, "nodes", "leaves the number of nodes open", "give the count yourself");
    }
  }
  for (const char* flag : {"--ntasks-per-gpu", "--ntasks-per-socket", "--ntasks-per-core"}) {
    ScriptOption* option = counts.tasks || counts.tasks_per_node ? nullptr : reading.take(flag);
    if (option != nullptr)
      reading.leave_unknown(*option, "mpi", "lets the nodes decide the number of tasks",
                            "give the count yourself");
  }
  if (ScriptOption* option = reading.take("--cpus-per-gpu")) {
    reading.leave_unknown(*option, "cores_per_task", "lets the GPUs decide the cores of a task",
                          "give the count yourself");
  }
  if (ScriptOption* option = reading.take("--mincpus")) {
    const bool is_for_tasks =
        counts.tasks && counts.nodes &&
        option->value == cat({divide_up(*counts.tasks, *counts.nodes) * counts.cores_per_task.value_or(1)});
    if (!is_for_tasks) Reading::keep(*option);
  }
}

/// `[TYPE:]COUNT`, or nothing if it is more than that.
inline std::optional<std::int64_t> gpus_in(Reading& reading, ScriptOption& option, std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::optional<std::int32_t> count = parse_integer<std::int32_t>(text.substr(colon + 1));
  if (contains(text, ',') || !count) {
    Reading::keep(option);
    return std::nullopt;
  }
  if (*count <= 0) return std::nullopt;
  if (colon != npos) reading.set("gpu_type", text.substr(0, colon), option);
  return *count;
}

inline void read_gpus(Reading& reading) {
  if (ScriptOption* option = reading.take("--gres")) {
    std::string_view text = option->value;
    if (text == "gpu") text = "gpu:1";
    if (!skip(text, "gpu:")) {
      Reading::keep(*option);
    } else if (const auto count = gpus_in(reading, *option, text)) {
      reading.set("gpus_per_node", *count, *option);
    }
  }
  for (const auto& [flag, name] :
       {std::array{"--gpus-per-node", "gpus_per_node"}, {"--gpus-per-task", "gpus_per_task"}}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    if (const auto count = gpus_in(reading, *option, option->value)) reading.set(name, *count, *option);
  }
  if (ScriptOption* option = reading.take("--gpus")) {
    if (const auto count = gpus_in(reading, *option, option->value)) reading.job_gpus = {*count, option};
  }
}

inline void read_memory(Reading& reading) {
  bool has_one = false;
  for (const auto& [flag, name] :
       {std::array{"--mem", "memory_per_node"}, {"--mem-per-cpu", "memory_per_core"}}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    const std::optional<std::int64_t> mebibytes = parse_mebibytes(option->value, "M");
    if (!mebibytes) {
      reading.refuse(*option, "a whole number with K, M, G or T, such as 4500M");
    } else if (std::exchange(has_one, true)) {
      reading.refuse(*option, "either this or --mem");
    } else {
      reading.set_mebibytes(name, *mebibytes, *option);
    }
  }
}

inline void read_time(Reading& reading) {
  ScriptOption* option = reading.take("--time");
  if (option == nullptr) return;
  const std::string& text = option->value;
  const bool is_unlimited = is_one_of(lowered(text), {"unlimited", "infinite", "-1"}) ||
                            (!text.empty() && text.find_first_not_of("0:-") == npos);
  reading.set_time(*option, is_unlimited ? std::chrono::seconds(0) : parse_time_limit(text),
                   "minutes, or [D-]HH:MM:SS");
}

inline void read_mail(Reading& reading) {
  MailEvents events;
  for (ScriptOption* option : reading.take_all("--mail-type")) {
    const std::string words = lowered(option->value);
    for (const std::string_view word : split(words, ",")) {
      events.begin = events.begin || word == "begin" || word == "all";
      events.end = events.end || word == "end" || word == "all";
      events.fail = events.fail || word == "fail" || word == "all";
      if (word.starts_with("time_limit") ||
          is_one_of(word, {"requeue", "array_tasks", "stage_out", "invalid_depend"})) {
        Reading::keep(*option);
      } else if (!is_one_of(word, {"begin", "end", "fail", "all", "none"})) {
        reading.refuse(*option, "some of BEGIN, END, FAIL and ALL");
      }
    }
    if (events != MailEvents()) reading.set("mail_on", events.text("begin", "end", "fail", ","), *option);
  }
}

/// A backslash in a path escapes, and turns the patterns off. A relative path counts from --chdir.
inline void read_paths(Reading& reading) {
  ScriptOption* directory = reading.take("--chdir");
  if (directory != nullptr && !is_one_of(directory->value, {".", "./"}))
    reading.set("directory", directory->value, *directory);
  for (const auto& [flag, name] : {std::array{"--output", "output"}, {"--error", "error"}}) {
    ScriptOption* option = reading.take(flag);
    if (option == nullptr) continue;
    std::string path;
    if (reading.find("directory") != nullptr && !option->value.starts_with('/')) {
      path = directory->value + (directory->value.ends_with('/') ? "" : "/");
    }
    for (std::string_view rest = option->value; !rest.empty(); rest.remove_prefix(1)) {
      if (rest.size() > 1) skip(rest, "\\");
      path += rest.front();
    }
    reading.set(name, path, *option);
  }
}

/// Only the first component of a heterogeneous job is read.
inline void leave_other_components(Reading& reading) {
  const auto separator =
      std::ranges::find(reading.options, reading.syntax.separator_word, &ScriptOption::flag);
  if (separator == reading.options.end()) return;
  reading.leave_unknown(*separator, "hetjob", "starts another component, which no request can describe",
                        "give each its own job");
  for (auto option = separator; option != reading.options.end(); ++option) option->is_seen = true;
}

inline void read(Reading& reading) {
  leave_other_components(reading);
  read_counts(reading);
  read_gpus(reading);
  read_memory(reading);
  read_time(reading);
  read_mail(reading);
  read_paths(reading);
  for (ScriptOption& option : reading.options) {
    if (option.is_seen) continue;
    std::string_view value = option.value;
    const bool is_requeue = option.flag == "--requeue" && value.empty();
    if (is_requeue || option.flag == "--no-requeue") {
      reading.set("requeue", is_requeue ? "true" : "false", option);
    } else if (option.flag == "--signal" && (skip(value, "B:USR1@") || skip(value, "B:SIGUSR1@")) &&
               is_digits(value)) {
      reading.set("warning", cat({value, "s"}), option);
    } else if (option.flag != "--export" || lowered(value) != "all") {
      continue;
    }
    option.is_seen = option.is_used = true;
  }
  if (ScriptOption* option = reading.take("--array")) {
    if (option->value.find_first_not_of("0123456789-,:%[]") != npos)
      reading.refuse(*option, "indices such as 1-9:2,12%4");
    reading.set("array", option->value, *option);
  }
  if (ScriptOption* option = reading.take("--clusters")) Reading::keep(*option);
}

inline constexpr auto variables = std::to_array<SchedulerWord>({
    {"SLURM_JOB_ID", JobFact::job_id},
    {"SLURM_JOBID", JobFact::job_id},
    {"SLURM_ARRAY_JOB_ID", JobFact::array_id},
    {"SLURM_ARRAY_TASK_ID", JobFact::array_index},
    {"SLURM_JOB_NAME", JobFact::job_name},
    {"SLURM_SUBMIT_DIR", JobFact::submit_directory},
    {"SLURM_NTASKS", JobFact::tasks},
    {"SLURM_NPROCS", JobFact::tasks},
    {"SLURM_CPUS_PER_TASK", JobFact::cores_per_task},
    {"SLURM_JOB_NUM_NODES", JobFact::nodes},
    {"SLURM_NNODES", JobFact::nodes},
    {"SLURM_NTASKS_PER_NODE", JobFact::tasks_per_node},
});
inline constexpr auto prefixes = std::to_array<std::string_view>({"SLURM_", "SLURMD_"});
inline constexpr auto patterns = std::to_array<SchedulerWord>({
    {"%j", JobFact::job_id},
    {"%J", JobFact::job_id},
    {"%A", JobFact::array_id},
    {"%a", JobFact::array_index},
    {"%x", JobFact::job_name},
});
inline constexpr auto programs = std::to_array<std::string_view>(
    {"sbatch", "squeue", "scontrol", "scancel", "sacct", "sstat", "sinfo", "salloc", "sbcast", "seff"});

inline constexpr Syntax syntax{
    .scheduler = "slurm",
    .options = {known_options},
    .lexing = {Lexing::Backslash::escapes_anywhere, Lexing::Comment::outside_quotes},
    .needs_shebang = true,
    .separator_word = "hetjob",
    .read = read,
    .variables = variables,
    .prefixes = prefixes,
    .patterns = patterns,
    .pattern_mark = "%",
    .programs = programs};

}  // namespace jobmeta::inline v0_2::detail::slurm::reader
