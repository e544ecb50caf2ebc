#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/script/import/detail/port/porter.hpp"
#include "jobmeta/script/import/finding.hpp"
#include "jobmeta/script/import/import.hpp"

namespace jobmeta::inline v0_2 {

/// The same job for another machine, or what stands in the way of it.
struct PortedScript {
  std::optional<std::string> text{};       ///< Only if there are no obstacles.
  std::vector<ScriptFinding> obstacles{};  ///< In the order of their lines.
};

/// Writes a job script again for a machine that starts from a scheduler. `settings` take the place of the
/// script's; one whose text is empty drops the obstacle of its name. Throws InputError as import_script()
/// does, and ValueError for a setting that the machine refuses or lacks.
[[nodiscard]] inline PortedScript port_script(TextView text, const Computer& machine,
                                              const Settings& settings = {},
                                              const std::string& origin = "script") {
  if (!detail::data_of(machine).is_built_in()) {
    throw ValueError(
        "a script can be ported only to a machine that starts from a scheduler, and has no template");
  }
  const std::vector<Dialect> dialects = built_in_dialects();
  const detail::ScriptText script(text, origin);
  const detail::Analysis source(script, detail::require_scheduler(script, dialects, "", origin));
  source.require_request(origin);

  detail::Obstacles obstacles(settings);
  std::optional<std::string> ported;
  try {
    ported = detail::Porter(source, machine, obstacles).script();
    obstacles.check_names(machine);
  } catch (const ValueError& error) {
    // The machine may require the very thing that the caller has yet to replace.
    if (obstacles.open.empty()) throw;
    if (std::ranges::count(obstacles.open, error.resource().value_or(""), &ScriptFinding::name) == 0) {
      obstacles.open.push_back({1, error.what(), "change the settings"});
    }
  }
  std::ranges::stable_sort(obstacles.open, {}, &ScriptFinding::line);
  return {obstacles.open.empty() ? ported : std::nullopt, obstacles.open};
}

}  // namespace jobmeta::inline v0_2
