#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

[[nodiscard]] inline Launcher flux_run() {
  const auto write = [](const Step& step, const Placement& placement) {
    for (const std::string& word : step.command) {
      if (detail::contains(word, "{{")) throw ValueError("flux run would expand the {{ in " + excerpt(word));
    }
    if (!step.mpi) {
      throw ValueError(
          "flux run must be told the number of tasks: start from the built-in flux, or write the launcher "
          "before #SUBMISSION_SUBSTITUTION# in a template");
    }
    LaunchParts parts{.options = placement.count_option("-n ", step.mpi, {"-n", "--ntasks"})};
    parts.options += placement.count_option("-c ", step.cores_per_task, {"-c", "--cores-per-task"});
    if (placement.share == Placement::Share::whole) {
      parts.options += placement.count_option("-N ", placement.nodes, {"-N", "--nodes"});
    }
    if (step.gpus_per_task > 0) {
      parts.options += placement.count_option("-g ", step.gpus_per_task, {"-g", "--gpus-per-task"});
    }
    return parts;
  };
  return {.program = "flux", .write = write};
}

}  // namespace jobmeta::inline v0_2::launchers
