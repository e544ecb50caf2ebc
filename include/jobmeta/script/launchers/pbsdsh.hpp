#pragma once

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

/// It is known only to be refused.
[[nodiscard]] inline Launcher pbsdsh() {
  const auto write = [](const Step& /*step*/, const Placement& /*placement*/) -> LaunchParts {
    throw ValueError(
        "pbsdsh gives its tasks no variables, and succeeds when they fail; use mpirun, or make pbsdsh the "
        "command with launcher=none");
  };
  return {.program = "pbsdsh", .write = write};
}

}  // namespace jobmeta::inline v0_2::launchers
