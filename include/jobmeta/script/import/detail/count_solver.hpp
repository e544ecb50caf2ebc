#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "jobmeta/script/import/detail/launch_reader.hpp"
#include "jobmeta/script/import/detail/reading.hpp"

// From the counts of the directives and of the body to those of a request.
namespace jobmeta::inline v0_2::detail {

/// The launch that the job is sized for: the only one, or the plain one with the most tasks. Null if there is
/// none.
inline const ReadLaunch* main_launch(const std::vector<ReadLaunch>& launches) {
  const ReadLaunch* main = nullptr;
  const auto size = [](const ReadLaunch& launch) { return launch.tasks.number.value_or(largest_count); };
  for (const ReadLaunch& launch : launches) {
    const bool is_sure = launch.command->block == 0 || (launches.size() == 1 && !launch.is_in_loop);
    if (launch.is_understood && is_sure && (main == nullptr || size(launch) > size(*main))) main = &launch;
  }
  return main;
}

inline std::optional<std::int64_t> tasks_of(const ReadLaunch& launch, std::optional<std::int64_t> nodes) {
  if (launch.tasks.number) return launch.tasks.number;
  if (launch.nodes.number) nodes = launch.nodes.number;
  if (nodes && launch.tasks_per_node.number) return *nodes * *launch.tasks_per_node.number;
  return std::nullopt;
}

/// Tells how many of the directives' slots are tasks.
inline std::int64_t tasks_in_slots(const Counts& counts, const BodyReader& body, bool does_work) {
  const std::int64_t slots = *counts.slots;
  const ReadLaunch* launch = main_launch(body.launches);
  if (launch != nullptr) {
    const std::optional<std::int64_t> tasks = tasks_of(*launch, counts.nodes);
    if (tasks && tasks <= slots && tasks >= counts.nodes.value_or(1)) return *tasks;
    if (launch->tasks.meaning == JobFact::cores) return slots;
  }
  const BodyCount& threads = launch != nullptr ? launch->threads : body.threads;
  const bool is_one_program = body.launches.empty() && does_work && counts.nodes.value_or(1) == 1;
  const bool has_threads = threads.number > 1 || (threads.number && counts.nodes);
  if (threads.meaning || (has_threads && is_one_program))
    return counts.nodes.value_or(counts.tasks.value_or(1));
  const std::int64_t each = threads.number.value_or(counts.threads.value_or(0));
  if (each > 0 && slots / counts.nodes.value_or(1) % each == 0 && (each > 1 || !body.launches.empty()))
    return slots / each;
  return counts.tasks.value_or(slots);
}

/// Completes `counts`, so that it has the tasks, their cores and their threads.
inline void solve_counts(Counts& counts, const BodyReader& body, bool does_work) {
  const ReadLaunch* launch = main_launch(body.launches);
  if (counts.slots) {
    counts.tasks = tasks_in_slots(counts, body, does_work);
    const bool is_by_node = counts.has_equal_nodes && counts.nodes;
    counts.cores_per_task = is_by_node
                                ? *counts.slots / *counts.nodes / divide_up(*counts.tasks, *counts.nodes)
                                : *counts.slots / *counts.tasks;
    if (counts.tasks != counts.slots) counts.tasks_per_node.reset();
  } else if (!counts.tasks) {
    if (counts.tasks_per_node) {
      counts.tasks = counts.nodes.value_or(1) * *counts.tasks_per_node;
    } else if (launch != nullptr && counts.nodes && tasks_of(*launch, counts.nodes) >= counts.nodes) {
      counts.tasks = tasks_of(*launch, counts.nodes);
      if (!counts.cores_per_task) counts.cores_per_task = launch->cores_per_task.number;
    } else {
      counts.tasks = counts.nodes.value_or(1);
    }
  }
  counts.cores_per_task = std::max<std::int64_t>(counts.cores_per_task.value_or(1), 1);
  const BodyCount& threads = launch != nullptr ? launch->threads : body.threads;
  counts.threads = threads.number.value_or(counts.threads.value_or(*counts.cores_per_task));
}

/// Shares out the amounts that the directives state for the whole job.
inline void share_job_amounts(Reading& reading) {
  const Counts& counts = reading.counts;
  const std::optional<std::int64_t> nodes = counts.tasks == 1 ? 1 : counts.nodes;
  if (const std::optional<JobAmount>& memory = reading.job_mebibytes) {
    const std::int64_t cores = *counts.tasks * *counts.cores_per_task;
    const bool is_by_node = nodes && (memory->amount % *nodes == 0 || memory->amount % cores != 0);
    reading.set_mebibytes(is_by_node ? "memory_per_node" : "memory_per_core",
                          divide_up(memory->amount, is_by_node ? *nodes : cores), *memory->source);
  }
  if (const std::optional<JobAmount>& gpus = reading.job_gpus) {
    if (nodes && gpus->amount % *nodes == 0) {
      reading.set("gpus_per_node", gpus->amount / *nodes, *gpus->source);
    } else if (gpus->amount % *counts.tasks == 0) {
      reading.set("gpus_per_task", gpus->amount / *counts.tasks, *gpus->source);
    } else {
      Reading::keep(*gpus->source);
    }
  }
}

}  // namespace jobmeta::inline v0_2::detail
