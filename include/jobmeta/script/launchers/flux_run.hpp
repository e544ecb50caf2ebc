#pragma once

#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/launchers/launcher.hpp"

namespace jobmeta::inline v0_2::launchers {

[[nodiscard]] inline Launcher flux_run() {
  const auto write = [](const Step& step) {
    for (const std::string& word : step.command) {
      if (detail::contains(word, "{{")) throw ValueError("flux run would expand the {{ in " + excerpt(word));
    }
    if (!step.tasks) {
      throw ValueError(
          "flux run must be told the number of tasks: start from the built-in flux, or write the launcher "
          "before #SUBMISSION_SUBSTITUTION# in a template");
    }
    LaunchParts parts{.options = detail::cat({" -n ", *step.tasks})};
    if (step.cores_per_task) detail::append(parts.options, {" -c ", *step.cores_per_task});
    if (step.nodes) detail::append(parts.options, {" -N ", *step.nodes});
    return parts;
  };
  return {.program = "flux", .write = write};
}

}  // namespace jobmeta::inline v0_2::launchers
