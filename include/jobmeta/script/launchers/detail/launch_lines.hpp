#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/formula/value.hpp"
#include "jobmeta/script/launchers/built_in.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"

// From a step to the lines that run it. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// One of a machine's `own` launchers, else a built-in one. A program that is neither is taken for an mpirun.
inline Launcher launcher_for(std::string_view program, std::span<const Launcher> own) {
  std::vector<Launcher> known = built_in_launchers();
  known.insert(known.begin(), own.begin(), own.end());
  const auto found = std::ranges::find(known, program, &Launcher::program);
  return found != known.end() ? *found : launchers::mpirun();
}

/// Text is split at spaces, and each word is quoted. Shell code stays as it is.
inline LauncherChoice read_launcher(const Value& value) {
  const Command words = command_words(value.text());
  const auto program =
      std::ranges::find_if(words, [](const std::string& word) { return !is_assignment(word); });
  if (program == words.end()) {
    throw ValueError("expected a program or none, found " +
                     (words.empty() ? "empty text" : excerpt(value.text())));
  }
  if (equal_ignoring_case(value.text(), "none")) return {};
  const bool has_code = std::ranges::any_of(value.segments(), &Value::Segment::is_code);
  return {std::string(base_name(*program)),
          has_code ? std::string(trim(shell_code(value))) : shell_command(words)};
}

/// Starts steps on one machine.
struct Launch {
  const Dialect* dialect = nullptr;  // Null if the machine has no known scheduler.
  std::span<const Launcher> own_launchers{};
  std::optional<LauncherChoice> choice{};
  std::string scheduler_options{};  // For the scheduler's own launcher only.

  /// The lines that run the command on all tasks, with each argument unchanged.
  std::string lines(Step step) const {
    const std::string& program = step.command.front();
    if (program.empty() || program.starts_with('-')) {
      throw ValueError(cat({"expected a program to run, found ", excerpt(program)}));
    }
    const LauncherChoice usual = read_launcher(dialect != nullptr ? dialect->launcher : "mpirun");
    const LauncherChoice chosen = choice.value_or(needs(usual, step) ? usual : LauncherChoice());
    if (!scheduler_options.empty() && chosen.program != usual.program) {
      throw ValueError(cat(
          {"the option ", trim(scheduler_options), " is for ", usual.code, ", which is not the launcher"}));
    }
    if (chosen.program.empty()) return shell_command(step.command) + '\n';

    // To srun and mpirun a lone colon starts another program.
    if (std::ranges::count(step.command, ":") > 0) {
      step.command = {"sh", "-c", "exec " + shell_command(step.command)};
    }
    const Launcher launcher = launcher_for(chosen.program, own_launchers);
    const LaunchParts parts = launcher.write != nullptr ? launcher.write(step) : LaunchParts();
    std::string code;
    append_lines(code, parts.setup);
    code += chosen.code;
    for (const std::string_view options : {trim(parts.options), trim(scheduler_options)}) {
      if (!options.empty()) append(code, {" ", options});
    }
    return cat({code, " ", shell_command(step.command), "\n"});
  }

 private:
  bool needs(const LauncherChoice& usual, const Step& step) const {
    const bool may_be_several =
        step.tasks ? *step.tasks > 1 : dialect != nullptr && dialect->tells_launcher_the_tasks;
    return may_be_several || launcher_for(usual.program, own_launchers).is_needed_for_one_task;
  }
};

}  // namespace jobmeta::inline v0_2::detail
