#pragma once

#include <string>
#include <string_view>

#include "support/groups.hpp"

namespace test {

/// The source, the numbers and the master, with ? for what is unknown.
inline std::string summary(const jobmeta::Group& group) {
  const auto cell = [](const auto& value) { return value ? cat({*value}) : "?"; };
  return cat({group.source(), " ", cell(group.known_rank()), "/", cell(group.known_size()), " local ",
              cell(group.local_rank()), "/", cell(group.local_size()), " master ",
              cell(group.master_address())});
}

inline std::string found(std::string_view assignments) { return summary(discovered(assignments)); }

/// The last of four tasks of srun, on the second of two nodes.
inline const std::string step =
    "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NODELIST=n[1-2] SLURM_STEP_NUM_TASKS=4 "
    "SLURM_STEP_TASKS_PER_NODE=2(x2) "
    "SLURM_PROCID=3 SLURM_LOCALID=1 SLURM_NODEID=1 SLURMD_NODENAME=n2 ";

}  // namespace test
