#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "jobmeta/script/command.hpp"
#include "jobmeta/script/formula/quantity.hpp"
#include "jobmeta/script/formula/value.hpp"

namespace jobmeta::inline v0_2 {

/// One command that a job starts on some or all of its cores. What a caller leaves empty is as in the job.
/// A Launcher gets it completed, and then takes from the job only what is still empty.
struct Step {
  Command command{};
  std::optional<std::int64_t> mpi{};             ///< Tasks.
  std::optional<std::int64_t> omp{};             ///< Threads of each task.
  std::optional<std::int64_t> cores_per_task{};  ///< If a step has only this or `omp`, the other follows it.
  std::optional<std::int64_t> gpus_per_task{};
  std::optional<Bytes> memory_per_core{};  ///< Its share of the job's memory, which only srun sets apart.
  Value output{};                          ///< A file's name, as text or as raw() shell code.
  Value error{};                           ///< By default the same file.
  bool beside_previous = false;            ///< Whether it starts with the step before it, and not after it.

  bool operator==(const Step&) const = default;
};

using Steps = std::vector<Step>;

}  // namespace jobmeta::inline v0_2
