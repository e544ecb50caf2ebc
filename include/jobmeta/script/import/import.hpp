#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/script/import/detail/analysis.hpp"
#include "jobmeta/script/import/finding.hpp"

namespace jobmeta::inline v0_2 {

/// A setting as `script` takes it on the command line, and the line that it comes from.
struct ImportedSetting {
  std::string name{};
  std::string text{};
  std::size_t line = 1;
};

/// A directive that has no portable meaning.
struct OtherDirective {
  std::string text{};  ///< As it was written, without the pragma.
  std::size_t line = 1;
};

/// What a job script asks for.
struct ImportedScript {
  std::string scheduler{};
  Request request{};
  std::vector<ImportedSetting>
      settings{};  ///< Those that give the request on the scheduler's built-in machine.
  std::vector<OtherDirective> other{};
  std::vector<ScriptFinding> unknown{};  ///< What depends on the site. Those directives are in `other` too.
  std::string body{};                    ///< All lines but the #! line and the directives.
  std::optional<std::string> command{};  ///< The shell code that a plain launch line runs.
};

namespace detail {

/// Throws InputError if the script has no directives.
inline const Dialect& require_scheduler(const ScriptText& script, std::span<const Dialect> dialects,
                                        std::string_view expected, const std::string& origin) {
  const Dialect* dialect = scheduler_of(script, dialects, expected);
  if (dialect == nullptr)
    throw input_error(origin, "found no directive of Slurm, PBS, Torque, LSF, Grid Engine or Flux");
  return *dialect;
}

}  // namespace detail

/// Reads a job script as its scheduler would, without running or expanding any of it. `scheduler` settles
/// which one that is where the script does not, as between PBS Pro and Torque. Throws InputError for a
/// directive that the scheduler would refuse.
[[nodiscard]] inline ImportedScript import_script(TextView text, const std::string& origin = "script",
                                                  const std::string& scheduler = {}) {
  const std::vector<Dialect> dialects = built_in_dialects();
  const detail::ScriptText script(text, origin);
  const detail::Analysis analysis(script, detail::require_scheduler(script, dialects, scheduler, origin));
  analysis.require_request(origin);

  ImportedScript imported{
      .scheduler = analysis.dialect.name, .request = *analysis.request, .unknown = analysis.reading.unknowns};
  for (const detail::ReadSetting& setting : analysis.reading.settings)
    imported.settings.push_back({setting.name, setting.text, setting.line});
  for (const detail::ScriptOption& option : analysis.reading.options) {
    if (!option.is_used) imported.other.push_back({option.written, option.line});
  }
  for (std::size_t line = script.shebang.empty() ? 1 : 2; line <= script.lines.size(); ++line) {
    if (!analysis.scanner.directive_lines.contains(line))
      detail::append(imported.body, {script.lines[line - 1], "\n"});
  }
  if (const detail::ReadLaunch* launch = detail::main_launch(analysis.body.launches)) {
    imported.command = script.outline.at({launch->launcher.end, launch->command->span.end});
  }
  return imported;
}

/// The text of a script's file, for import_script() and its like. Throws InputError.
[[nodiscard]] inline std::string read_script(const FilePath& path) {
  return detail::read_file(path, limits::machine_file_bytes);
}

}  // namespace jobmeta::inline v0_2
