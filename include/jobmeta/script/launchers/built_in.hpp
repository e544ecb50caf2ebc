#pragma once

#include <vector>

#include "jobmeta/script/launchers/aprun.hpp"
#include "jobmeta/script/launchers/flux_run.hpp"
#include "jobmeta/script/launchers/hydra.hpp"
#include "jobmeta/script/launchers/jsrun.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/launchers/mpirun.hpp"
#include "jobmeta/script/launchers/openmpi.hpp"
#include "jobmeta/script/launchers/pals.hpp"
#include "jobmeta/script/launchers/pbsdsh.hpp"
#include "jobmeta/script/launchers/srun.hpp"

namespace jobmeta::inline v0_2 {

/// The launchers that are known by name. A new one is a file in this folder and an entry here.
[[nodiscard]] inline std::vector<Launcher> built_in_launchers() {
  return {launchers::srun(),    launchers::flux_run(), launchers::mpirun(),
          launchers::openmpi(), launchers::hydra(),    launchers::pals(),
          launchers::aprun(),   launchers::jsrun(),    launchers::pbsdsh()};
}

}  // namespace jobmeta::inline v0_2
