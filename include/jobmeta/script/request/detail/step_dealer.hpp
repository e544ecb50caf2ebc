#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "jobmeta/script/request/request.hpp"

namespace jobmeta::inline v0_2::detail {

/// Neighbouring blocks that each run the same number of a step's tasks.
struct Deal {
  std::int64_t first_block = 0;
  std::int64_t blocks = 1;
  std::int64_t tasks = 1;
};

/// Deals a job's cores, GPUs and memory to the steps that run together, so that all of a task's lie in one
/// block. A block is a node or, unless the layout is even, just what belongs to one of the job's tasks.
class StepDealer {
 public:
  explicit StepDealer(const Request& request) : block_tasks_(request.is_even() ? *request.mpi_per_node : 1) {
    const std::int64_t blocks_on_a_node = request.mpi_per_node.value_or(1) / block_tasks_;
    Room room{.blocks = request.mpi / block_tasks_, .cores = block_tasks_ * request.cores_per_task};
    room.gpus = request.gpus_per_task ? *request.gpus_per_task * block_tasks_
                                      : request.gpus_per_node.value_or(0) / blocks_on_a_node;
    if (request.memory_per_core) {
      room.bytes = request.memory_per_core->count * room.cores;
    } else if (request.memory_per_node && request.memory_per_node->count > 0) {
      room.bytes = request.memory_per_node->count / blocks_on_a_node;
    }
    rooms_.push_back(room);
  }

  /// How many of the job's own tasks a block has.
  std::int64_t block_tasks() const { return block_tasks_; }

  /// Puts the tasks of a step that has all its counts into the first blocks that have room. Nothing if they
  /// do not fit.
  std::optional<std::vector<Deal>> deal(const Step& step) {
    const std::int64_t cores = *step.cores_per_task;
    const std::int64_t gpus = step.gpus_per_task.value_or(0);
    const std::int64_t bytes =
        step.memory_per_core ? (Rational(step.memory_per_core->count) * cores).ceil() : 0;
    std::vector<Deal> deals;
    std::vector<Room> after;
    std::int64_t left = *step.mpi;
    std::int64_t block = 0;
    for (Room room : rooms_) {
      const std::int64_t fitting = std::min({room.cores / cores, gpus > 0 ? room.gpus / gpus : left,
                                             bytes > 0 && room.bytes ? *room.bytes / bytes : left});
      while (room.blocks > 0) {
        const std::int64_t tasks = std::min(fitting, left);
        const std::int64_t blocks = tasks == 0 ? room.blocks : std::min(room.blocks, left / tasks);
        if (tasks > 0) deals.push_back({block, blocks, tasks});
        after.push_back({blocks, room.cores - tasks * cores, room.gpus - tasks * gpus,
                         room.bytes ? std::optional(*room.bytes - tasks * bytes) : std::nullopt});
        left -= blocks * tasks;
        block += blocks;
        room.blocks -= blocks;
      }
    }
    if (left > 0) return std::nullopt;
    rooms_ = std::move(after);
    return deals;
  }

 private:
  /// What is free in each of some neighbouring blocks.
  struct Room {
    std::int64_t blocks = 1;
    std::int64_t cores = 0;
    std::int64_t gpus = 0;
    std::optional<std::int64_t> bytes{};  // Unknown if the job does not ask for memory.
  };

  std::int64_t block_tasks_;
  std::vector<Room> rooms_;
};

}  // namespace jobmeta::inline v0_2::detail
