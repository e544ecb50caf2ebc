#pragma once

#include <vector>

#include "jobmeta/script/launchers/flux_run.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/launchers/mpirun.hpp"
#include "jobmeta/script/launchers/srun.hpp"

namespace jobmeta::inline v0_2 {

/// The launchers that are known by name. A new one is a file in this folder and an entry here.
[[nodiscard]] inline std::vector<Launcher> built_in_launchers() {
  return {launchers::srun(), launchers::flux_run(), launchers::mpirun()};
}

}  // namespace jobmeta::inline v0_2
