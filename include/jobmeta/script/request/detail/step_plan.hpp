#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/request/detail/step_dealer.hpp"
#include "jobmeta/script/request/request.hpp"

// How the steps of a job share its allocation. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// Steps that run side by side, or one that runs alone.
using Stage = std::span<const Step>;

inline std::vector<Stage> stages_of(const Steps& steps) {
  std::vector<Stage> stages;
  for (auto first = steps.begin(); first != steps.end();) {
    const auto next =
        std::find_if_not(first + 1, steps.end(), [](const Step& step) { return step.beside_previous; });
    stages.emplace_back(first, next);
    first = next;
  }
  return stages;
}

inline ValueError step_error(const Step& step, std::string_view problem) {
  return ValueError(cat({"the step ", excerpt(step.command.front()), " ", problem}));
}

/// `step` with the counts that it leaves to the job.
inline Step completed(Step step, const Request& request) {
  if (step.command.empty()) throw ValueError("a step needs a command");
  for (const auto& count : {step.mpi, step.omp, step.cores_per_task}) {
    if (count && (*count < 1 || *count > largest_count)) {
      throw step_error(step, cat({"needs counts from 1 to ", largest_count, ", not ", *count}));
    }
  }
  if (step.gpus_per_task.value_or(0) < 0 || step.gpus_per_task > largest_count ||
      (step.memory_per_core && step.memory_per_core->count < 1)) {
    throw step_error(step, "has an impossible amount of GPUs or memory");
  }
  const std::optional<std::int64_t> cores = step.cores_per_task;
  step.mpi = step.mpi.value_or(request.mpi);
  step.cores_per_task = cores.value_or(step.omp.value_or(request.cores_per_task));
  step.omp = step.omp.value_or(cores.value_or(request.omp));
  if (!step.gpus_per_task) step.gpus_per_task = request.gpus_per_task;
  if (!step.error.has_value()) step.error = step.output;
  return step;
}

inline void check_room(const Stage& stage, const Request& request) {
  StepDealer dealer(request);
  for (const Step& step : stage) {
    if (!step.gpus_per_task && request.gpus_per_node && stage.size() > 1) {
      throw step_error(step, "shares the job's GPUs with others, so it needs gpus_per_task, which may be 0");
    }
    if (request.asks_gpus_per_task && step.gpus_per_task > request.gpus_per_task) {
      throw step_error(step, "has more GPUs for a task than the job; give the job gpus_per_node instead");
    }
    if (dealer.deal(step)) continue;
    const std::int64_t block = dealer.block_tasks() * request.cores_per_task;
    throw step_error(step, cat({"does not fit in the job's cores, GPUs and memory",
                                &step == stage.data() ? "" : " beside the steps before it",
                                ": each task must lie in one of its ", request.mpi / dealer.block_tasks(),
                                request.is_even() ? " node(s) of " : " task(s) of ", block, " core(s)"}));
  }
}

/// A file that two steps, or the elements of an array, write would keep the output of only one.
inline void check_files(const Request& request) {
  std::vector<std::string> taken;
  for (const Step& step : request.steps) {
    std::vector<std::string> own;
    for (const Value* file : {&step.output, &step.error}) {
      const std::string name(plain_path(file->text()));
      if (!file->has_value() || name.starts_with("/dev/")) continue;
      if (name.empty()) throw step_error(step, "has a file without a name");
      if (std::ranges::count(taken, name) > 0)
        throw step_error(step, "writes another step's file " + excerpt(name));
      if (request.is_array && std::ranges::none_of(file->segments(), &Value::Segment::is_code)) {
        throw step_error(step, cat({"would write ", excerpt(name),
                                    " in every element of the array; use raw() and "
                                    "$JOBMETA_ARRAY_INDEX in its name"}));
      }
      own.push_back(name);
    }
    extend(taken, own);
  }
}

/// Gives a request its steps, checked against what it asks for.
inline void add_steps(Request& request, const Steps& steps) {
  if (steps.size() > limits::steps)
    throw ValueError(cat({"the job is past the limit of ", limits::steps, " steps"}));
  for (const Step& step : steps) request.steps.push_back(completed(step, request));
  for (const Stage& stage : stages_of(request.steps)) check_room(stage, request);
  check_files(request);
}

}  // namespace jobmeta::inline v0_2::detail
