#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/script/import/detail/checks.hpp"
#include "jobmeta/script/import/detail/machine_check.hpp"
#include "jobmeta/script/import/finding.hpp"

namespace jobmeta::inline v0_2 {

namespace detail {

inline ScriptFindings check_text(std::string_view text, const std::string& origin, const Computer* machine) {
  const std::vector<Dialect> dialects = built_in_dialects();
  const ScriptText script(text, origin);
  const Dialect* dialect = scheduler_of(
      script, dialects, machine != nullptr && machine->dialect() ? machine->dialect()->name : "");
  if (dialect == nullptr && machine != nullptr && machine->dialect() &&
      syntax_of(machine->dialect()->name) != nullptr) {
    dialect = &choose("scheduler", machine->dialect()->name, dialects);
  }
  if (dialect == nullptr) return {};
  const Analysis analysis(script, *dialect);
  ScriptFindings findings = findings_of(analysis);
  if (machine != nullptr && analysis.reading.refusals.empty()) check_against(analysis, *machine, findings);
  std::ranges::stable_sort(findings, {}, &ScriptFinding::line);
  return findings;
}

}  // namespace detail

/// What would make a job script fail or run wrongly, in the order of its lines. It leaves the shell code
/// itself to shellcheck. Throws InputError only for what is no text, or is too large.
[[nodiscard]] inline std::vector<ScriptFinding> check_script(TextView text,
                                                             const std::string& origin = "script") {
  return detail::check_text(text, origin, nullptr);
}

/// The same, with the limits and the required resources of a machine.
[[nodiscard]] inline std::vector<ScriptFinding> check_script(TextView text, const Computer& machine,
                                                             const std::string& origin = "script") {
  return detail::check_text(text, origin, &machine);
}

}  // namespace jobmeta::inline v0_2
