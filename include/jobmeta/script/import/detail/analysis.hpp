#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/import/detail/count_solver.hpp"
#include "jobmeta/script/import/detail/directive_scanner.hpp"
#include "jobmeta/script/import/detail/launch_reader.hpp"
#include "jobmeta/script/import/detail/reading.hpp"

namespace jobmeta::inline v0_2::detail {

/// All that is read from one script that has directives. Importing, checking and porting each start from
/// this.
class Analysis {
 public:
  Analysis(const ScriptText& text, const Dialect& its_dialect)
      : script(text),
        dialect(its_dialect),
        syntax(*syntax_of(dialect.name)),
        machine(dialect.name),
        scanner(script, dialect, syntax),
        reading(syntax, scanner.options),
        body(script, syntax) {
    reading.refusals = scanner.refusals;
    read_directives();
    stated = reading.counts;
    read_own_lines();
    solve_counts(reading.counts, body, does_work(script.outline));
    share_job_amounts(reading);
    set_counts();
    settle();
    recognise_own_lines();
  }

  const ScriptText& script;
  const Dialect& dialect;
  const Syntax& syntax;
  const Computer machine;
  const DirectiveScanner scanner;
  Reading reading;
  const BodyReader body;
  Counts stated;  // By the directives alone.
  std::vector<ScriptFinding> contradictions;
  std::optional<Request> request;

  /// Whether jobmeta wrote the script, and which lines of its body it wrote for the scheduler's sake.
  bool is_ours = false;
  std::vector<std::string> own_lines;

  Settings settings() const {
    Settings all;
    for (const ReadSetting& setting : reading.settings) all.push_back({setting.name, setting.text});
    return all;
  }

  /// Throws InputError unless it is clear what the script asks for.
  void require_request(const std::string& origin) const {
    if (request && reading.refusals.empty()) return;
    const ScriptFinding& first = reading.refusals.empty()
                                     ? contradictions.back()
                                     : *std::ranges::min_element(reading.refusals, {}, &ScriptFinding::line);
    throw error_in_file({origin, first.line}, cat({first.cause, "; ", first.fix}));
  }

 private:
  void read_directives() {
    try {
      syntax.read(reading);
    } catch (const ValueError& error) {
      reading.refusals.push_back(
          {reading.counts.line, cat({"an amount is too large: ", error.what()}), "ask for less"});
    }
    for (const Option& row : dialect.options) read_row(row);
  }

  /// What is left of the dialect's table is text, or a switch.
  void read_row(const Option& row) {
    const bool is_switch = row.resource == "exclusive";
    if (row.resource.empty() || row.flag.empty() ||
        (!is_switch && machine[row.resource].options().format != Format::text))
      return;
    ScriptOption* option = reading.take(bare_flag(row.flag));
    if (option == nullptr) return;
    if (is_switch && !option->value.empty()) return Reading::keep(*option);
    reading.set(row.resource, is_switch ? "true" : option->value, *option);
  }

  /// Where no directive can say it, our own scripts have a line of code that does.
  void read_own_lines() {
    for (std::size_t number = 1; number <= script.lines.size(); ++number) {
      std::string_view line = script.lines[number - 1];
      const auto take_number = [&] { return parse_integer<std::int32_t>(take_while(line, decimal_digits)); };
      if (skip(line, "[ \"$NHOSTS\" = ") && contains(line, "the parallel environment gave")) {
        if (const auto nodes = take_number(); nodes > 0) reading.counts.nodes = nodes;
      } else if (skip(line, "  { echo 'the parallel environment spread the ") && reading.counts.slots) {
        Counts& counts = reading.counts;
        counts.cores_per_task = std::max(take_number().value_or(1), 1);
        counts.tasks = divide_up(*std::exchange(counts.slots, std::nullopt), *counts.cores_per_task);
      } else if (skip(line, "export PBS_ARRAY_INDEX=")) {
        if (is_digits(line) && reading.find("array") == nullptr) reading.set("array", line, number);
      } else if (skip(line, "( (timeout ") && contains(line, "kill -USR1 $$") &&
                 reading.find("time") != nullptr) {
        const Rational warning = *parse_time(reading.find("time")->text) - take_number().value_or(0);
        reading.set("warning", cat({warning.ceil(), "s"}), number);
      }
    }
  }

  void set_counts() {
    Counts& counts = reading.counts;
    const auto contradict = [&](const std::string& cause) {
      contradictions.push_back({counts.line, cause, "give only two of the counts"});
    };
    if (counts.nodes > counts.tasks) {
      contradict(cat({*counts.tasks, " task(s) cannot use ", *counts.nodes, " nodes"}));
      counts.nodes = counts.tasks;
      counts.tasks_per_node.reset();
    }
    if (counts.nodes && counts.tasks_per_node) {
      const std::string all = cat({*counts.tasks, " task(s) on ", *counts.nodes, " node(s) are not ",
                                   *counts.tasks_per_node, " on each"});
      const std::int64_t fullest = divide_up(*counts.tasks, *counts.nodes);
      const bool fills = divide_up(*counts.tasks, *counts.tasks_per_node) == counts.nodes;
      if (counts.tasks_per_node < fullest)
        reading.refusals.push_back({counts.line, all, "give only two of the counts"});
      if (counts.tasks_per_node > fullest && !fills) contradict(all);
      if (counts.tasks_per_node != fullest && (!fills || counts.nodes == 1)) counts.tasks_per_node.reset();
    }

    std::vector<ReadSetting> rest = std::exchange(reading.settings, {});
    reading.set("mpi", *counts.tasks, counts.line);
    reading.set("omp", *counts.threads, counts.line);
    if (counts.cores_per_task != counts.threads)
      reading.set("cores_per_task", *counts.cores_per_task, counts.line);
    if (counts.nodes) reading.set("nodes", *counts.nodes, counts.line);
    if (counts.tasks_per_node) reading.set("mpi_per_node", *counts.tasks_per_node, counts.line);
    if (counts.slots && counts.cores_per_task > 1 && machine.has("book_by"))
      reading.set("book_by", "cores", counts.line);
    reading.settings.insert(reading.settings.end(), rest.begin(), rest.end());
    set_launcher();
  }

  void set_launcher() {
    const ReadLaunch* launch = main_launch(body.launches);
    if (launch == nullptr || !is_shell_inert(launch->program)) return;
    const std::string program = launch->program + (launch->kind == "flux" ? " run" : "");
    if (program != dialect.launcher) reading.set("launcher", program, launch->line);
    if (!launch->mpi_plugin.empty() && machine.has("mpi_plugin") && is_shell_inert(launch->mpi_plugin)) {
      reading.set("mpi_plugin", launch->mpi_plugin, launch->line);
    }
  }

  /// A value that the built-in machine does not take has a meaning that only the scheduler knows.
  void settle() {
    while (!request) {
      try {
        request = machine.request(settings());
      } catch (const ValueError& error) {
        const ReadSetting* setting = reading.find(error.resource().value_or(""));
        if (setting == nullptr) setting = reading.find("gpus_per_task");
        if (setting == nullptr || is_one_of(setting->name, {"mpi", "omp"})) {
          return contradictions.push_back({reading.counts.line, error.what(), "correct the counts"});
        }
        if (!error.resource() && contains(error.what(), "do not fit"))
          contradictions.push_back({setting->line, error.what(), "correct the counts"});
        if (setting->source != nullptr) Reading::keep(*setting->source);
        reading.unset(std::string(setting->name));
      }
    }
  }

  void recognise_own_lines() {
    if (!request) return;
    Settings given = settings();
    const Command command = machine.valid(given, {"command"}) ? Command{"command"} : Command();
    const std::string ours = machine.script(given, command);
    const std::string bare = machine.script(given);
    is_ours = std::ranges::all_of(split(ours, "\n"), [&](std::string_view line) {
      return !line.starts_with('#') || line.starts_with("#!") || contains(script.text, cat({line, "\n"}));
    });

    // The code of a warning is not the scheduler's, and has lines such as `fi` that anyone may write.
    std::erase_if(given, [](const Setting& setting) { return setting.name == "warning"; });
    const std::string plain = machine.script(given, command);
    for (const std::string_view line : split(plain, "\n")) own_lines.emplace_back(line);

    const auto first_command = [](std::string_view text) {
      take_header(text);
      return take_until(text, '\n');
    };
    is_ours = (is_ours || contains(script.text, "JOBMETA_")) &&
              is_one_of(first_command(script.text), {first_command(ours), first_command(bare)}) &&
              contains(script.text, "\nexport OMP_NUM_THREADS=");
  }
};

inline bool enters_submit_directory(const Analysis& analysis, const SimpleCommand& command) {
  const ShellOutline& outline = analysis.script.outline;
  const auto variable =
      std::ranges::find(analysis.syntax.variables, JobFact::submit_directory, &SchedulerWord::meaning);
  if (variable == analysis.syntax.variables.end() || !command.program || outline.at(*command.program) != "cd")
    return false;
  const std::string_view code = outline.at(command.span);
  return contains(code, variable->word) && std::ranges::count(code, '$') == 1;
}

}  // namespace jobmeta::inline v0_2::detail
