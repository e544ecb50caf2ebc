#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/launchers/detail/launcher_choice.hpp"
#include "jobmeta/script/launchers/launcher.hpp"
#include "jobmeta/script/shell/detail/shell_lines.hpp"

// From a step to the command that runs it. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

struct LaunchLine {
  std::string setup{};        // Whole lines.
  std::string assignments{};  // They end in a blank or a continued line.
  std::string command{};
  bool reads_host_file = false;
};

/// Starts steps on one machine.
class Launch {
 public:
  /// `dialect` is null if the machine has no known scheduler.
  Launch(const Dialect* dialect, std::span<const Launcher> own)
      : dialect_(dialect),
        known_(known_launchers(own)),
        usual_(read_launcher(dialect != nullptr ? dialect->launcher : "mpirun", known_)) {}

  std::optional<LauncherChoice> choice{};
  std::string scheduler_options{};  // For the scheduler's own launcher only.
  std::string options{};            // The machine's or the caller's, as is the wrapper.
  std::string wrapper{};

  const std::vector<Launcher>& known() const { return known_; }
  bool is_usual() const { return !choice || (!choice->code.empty() && choice->kind == usual_.kind); }

  /// Null if it is not known.
  const Launcher* launcher() const {
    const auto found = std::ranges::find(known_, choice.value_or(usual_).kind, &Launcher::name);
    return found == known_.end() ? nullptr : &*found;
  }

  /// Whether the process that the line starts is the command itself, or a launcher that passes signals on.
  bool passes_signals() const {
    return !choice || choice->code.empty() || (launcher() != nullptr && !choice->code.starts_with("time "));
  }

  /// What runs the command on the step's tasks, with each argument unchanged.
  LaunchLine line(Step step, Placement placement) const {
    const std::string& program = step.command.front();
    if (program.empty() || program.starts_with('-')) {
      throw ValueError(cat({"expected a program to run, found ", excerpt(program)}));
    }
    if (!scheduler_options.empty() && !is_usual()) {
      throw ValueError(cat(
          {"the option ", trim(scheduler_options), " is for ", usual_.code, ", which is not the launcher"}));
    }
    if (choice ? choice->code.empty() : !is_needed(step, placement)) {
      return {.command = joined({wrapper, shell_command(step.command)})};
    }

    // To srun and mpirun a lone colon starts another program.
    if (std::ranges::count(step.command, ":") > 0) {
      step.command = {"sh", "-c", "exec " + shell_command(step.command)};
    }
    const LauncherChoice chosen = choice.value_or(usual_);
    if (dialect_ != nullptr) placement.hydra_bootstrap = dialect_->hydra_bootstrap;
    placement.options = leading_options(chosen.rest);
    extend(placement.options, command_words(options));
    const LaunchParts parts = parts_for(step, placement);
    LaunchLine line{.reads_host_file = parts.reads_host_file};
    append_lines(line.setup, parts.setup);
    for (const std::string& assignment : parts.assignments) line.assignments += assignment + " \\\n";
    // Any word of the rest that is no option may be a program, which must not get the counts.
    const bool has_only_options = std::ranges::all_of(
        command_words(chosen.rest), [](const std::string& word) { return word.starts_with('-'); });
    const std::string ours = joined({parts.options, scheduler_options, options});
    line.command = joined({chosen.code, has_only_options ? chosen.rest : ours,
                           has_only_options ? ours : chosen.rest, wrapper, shell_command(step.command)});
    return line;
  }

  /// The same for a script whose directives are its author's, so that only the scheduler knows its hosts.
  LaunchLine plain_line(const Step& step, const std::vector<std::string>& variables = {}) const {
    const std::string node_file = dialect_ != nullptr ? dialect_->node_file : "";
    return line(step, {.host_file = node_file, .is_node_file = true, .variables = variables});
  }

 private:
  static std::string joined(std::initializer_list<std::string_view> pieces) {
    std::string code;
    for (const std::string_view piece : pieces) {
      if (!trim(piece).empty()) append_item(code, " ", trim(piece));
    }
    return code;
  }

  bool is_needed(const Step& step, const Placement& placement) const {
    const bool may_be_several =
        step.mpi ? *step.mpi > 1 : dialect_ != nullptr && dialect_->tells_launcher_the_tasks;
    const bool may_be_elsewhere =
        placement.share == Placement::Share::beside && placement.nodes != 1 && !placement.host_file.empty();
    return may_be_several || may_be_elsewhere || !options.empty() ||
           (launcher() != nullptr && launcher()->is_needed_for_one_task);
  }

  LaunchParts parts_for(const Step& step, const Placement& placement) const {
    if (launcher() != nullptr && launcher()->write != nullptr) return launcher()->write(step, placement);
    if (placement.share == Placement::Share::whole) return {};
    throw ValueError(cat({excerpt(choice.value_or(usual_).code),
                          " cannot be told the counts of a step; say whose options it "
                          "takes with launcher_kind"}));
  }

  const Dialect* dialect_;
  std::vector<Launcher> known_;
  LauncherChoice usual_;
};

}  // namespace jobmeta::inline v0_2::detail
