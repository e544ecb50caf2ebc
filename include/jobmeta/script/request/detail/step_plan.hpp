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

/// Hands out the job's cores in order, so that those of one task lie on one node.
class CoreDealer {
 public:
  // Unless the layout is even, only the cores of one of the job's tasks are sure to lie together.
  explicit CoreDealer(const Request& request)
      : block_(request.cores_per_task * (request.is_even() ? *request.mpi_per_node : 1)) {}

  /// The cores that are known to lie on one node.
  std::int64_t block() const { return block_; }

  /// How many have been handed out or passed over.
  std::int64_t dealt() const { return dealt_; }

  /// A task's `cores` must fit in a block.
  void deal(std::int64_t tasks, std::int64_t cores) {
    const std::int64_t here = (block_ - dealt_ % block_) / cores;
    if (tasks <= here) {
      dealt_ += tasks * cores;
      return;
    }
    const std::int64_t in_block = block_ / cores;
    const std::int64_t full_blocks = (tasks - here - 1) / in_block;
    dealt_ = (dealt_ / block_ + 1 + full_blocks) * block_ + (tasks - here - full_blocks * in_block) * cores;
  }

 private:
  std::int64_t block_;
  std::int64_t dealt_ = 0;
};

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

inline void check_cores(const Stage& stage, const Request& request) {
  CoreDealer dealer(request);
  const std::int64_t cores = request.mpi * request.cores_per_task;
  for (const Step& step : stage) {
    if (*step.cores_per_task > dealer.block()) {
      throw step_error(step, cat({"has tasks of ", *step.cores_per_task, " cores, but only ", dealer.block(),
                                  " of the job's are sure to lie on one node"}));
    }
    dealer.deal(*step.mpi, *step.cores_per_task);
    if (dealer.dealt() > cores) {
      throw step_error(step, cat({"does not fit in the job's ", cores, " cores",
                                  &step == stage.data() ? "" : " beside those before it"}));
    }
  }
}

inline void check_gpus(const Stage& stage, const Request& request) {
  std::int64_t left = request.gpus_per_task ? *request.gpus_per_task * request.mpi
                                            : request.gpus_per_node.value_or(0) * request.nodes.value_or(1);
  for (const Step& step : stage) {
    if (!step.gpus_per_task && request.gpus_per_node && stage.size() > 1) {
      throw step_error(step, "shares the job's GPUs with others, so it needs gpus_per_task, which may be 0");
    }
    const std::int64_t gpus = step.gpus_per_task.value_or(0);
    const auto most =
        request.asks_gpus_per_task || !request.gpus_per_node ? request.gpus_per_task : request.gpus_per_node;
    left -= gpus * *step.mpi;
    if (left < 0 || gpus > most.value_or(0))
      throw step_error(step, "needs more GPUs than the job has for it");
  }
}

inline void check_memory(const Stage& stage, const Request& request) {
  Rational left;
  if (request.memory_per_core) {
    left = Rational(request.memory_per_core->count) * request.mpi * request.cores_per_task;
  } else if (request.memory_per_node && request.memory_per_node->count > 0 && request.nodes) {
    left = Rational(request.memory_per_node->count) * *request.nodes;
  } else {
    return;
  }
  for (const Step& step : stage) {
    if (!step.memory_per_core) continue;
    left = left - Rational(step.memory_per_core->count) * *step.mpi * *step.cores_per_task;
    if (left < 0) throw step_error(step, "needs more memory than the job has for it");
  }
}

/// A file that two steps, or the elements of an array, write would keep the output of only one.
inline void check_files(const Request& request) {
  std::vector<std::string> taken;
  for (const Step& step : request.steps) {
    std::vector<std::string> own;
    for (const Value* file : {&step.output, &step.error}) {
      const std::string name = file->text();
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
  for (const Stage& stage : stages_of(request.steps)) {
    check_cores(stage, request);
    check_gpus(stage, request);
    check_memory(stage, request);
  }
  check_files(request);
}

}  // namespace jobmeta::inline v0_2::detail
