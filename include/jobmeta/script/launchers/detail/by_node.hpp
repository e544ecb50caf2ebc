#pragma once

#include <string_view>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::detail {

/// For a launcher that is told one count of tasks for all nodes, and fills them from the first.
inline void require_filled_nodes(std::string_view launcher, const Placement& placement) {
  if (placement.share == Placement::Share::beside) {
    throw ValueError(cat({launcher, " would put steps that run side by side on the same cores"}));
  }
  if (placement.nodes > 1 && !placement.tasks_per_node) {
    throw ValueError(
        cat({launcher,
             " fills every node but the last, which these counts do not allow; give mpi and mpi_per_node"}));
  }
}

}  // namespace jobmeta::inline v0_2::detail
