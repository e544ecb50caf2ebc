#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/import/detail/analysis.hpp"
#include "jobmeta/script/import/detail/port/settings_port.hpp"

namespace jobmeta::inline v0_2::detail {

/// The count that a variable would have; nothing if it is none, or is not known.
inline std::optional<std::int64_t> value_of(JobFact fact, const Request& request) {
  switch (fact) {
    case JobFact::tasks: return request.mpi;
    case JobFact::threads: return request.omp;
    case JobFact::cores_per_task: return request.cores_per_task;
    case JobFact::cores: return request.mpi * request.cores_per_task;
    case JobFact::nodes: return request.nodes;
    case JobFact::tasks_per_node: return request.mpi_per_node;
    default: return std::nullopt;
  }
}

/// Changes in a script's body what belongs to its scheduler, and keeps all else byte for byte.
class BodyPort {
 public:
  BodyPort(const Analysis& source, const Syntax& syntax, Obstacles& obstacles)
      : source_(source),
        script_(source.script),
        outline_(script_.outline),
        syntax_(syntax),
        obstacles_(obstacles) {
    for (const ReadLaunch& launch : source.body.launches) launch_lines_.insert(launch.line);
    for (const SimpleCommand& command : outline_.commands) {
      for (const Span word : command.words) {
        const std::string_view text = outline_.at(word);
        if (is_assignment(text)) assigned_.insert(text.substr(0, text.find('=')));
      }
    }
  }

  /// Puts `text` in the place of a part of the script. A part that an earlier edit has taken stays as that
  /// left it.
  void replace(Span span, std::string text) {
    if (!is_replaced(span.begin)) edits_[span.begin] = {span.end, std::move(text)};
  }

  void insert(std::size_t offset, const std::string& text) { insertions_[offset] += text; }

  /// Removes the directives, and the lines that jobmeta itself wrote for the old scheduler.
  void remove_old_head() {
    const std::set<std::string_view> own(source_.own_lines.begin(), source_.own_lines.end());
    const std::vector<Dialect> dialects = built_in_dialects();
    for (std::size_t number = 1; number <= script_.lines.size(); ++number) {
      const std::string_view line = script_.lines[number - 1];
      const bool is_own =
          source_.is_ours && own.contains(line) && !contains(line, "JOBMETA_STATUS") && !line.ends_with('\\');
      if (is_own || source_.scanner.directive_lines.contains(number) ||
          (number == 1 && !script_.shebang.empty())) {
        replace({script_.start_of(number), script_.start_of(number) + line.size() + 1}, "");
      } else if (dialect_of_line(dialects, trim(line)) != nullptr && script_.is_comment(number) &&
                 contains(line, '-')) {
        obstacles_.add_code(number, cat({excerpt(trim(line)),
                                         " is no live directive here, but another scheduler may read it"}));
      }
    }
  }

  /// Gives each of the old scheduler's variables its new name, and notes those that have none.
  void rename_variables(const Request& request) {
    const std::string name_bytes = cat({letters, decimal_digits, "_"});
    const std::string_view text = script_.text;
    for (std::size_t begin = text.find_first_of(name_bytes); begin != npos;) {
      const std::size_t end = text.find_first_not_of(name_bytes, begin);
      if (outline_.places[begin] != ShellPlace::comment && !is_replaced(begin)) rename({begin, end}, request);
      begin = text.find_first_of(name_bytes, end);
    }
    for (const SimpleCommand& command : outline_.commands) {
      if (!command.program || is_replaced(command.program->begin)) continue;
      const std::string_view program = base_name(outline_.at(*command.program));
      if (std::ranges::count(source_.syntax.programs, program) == 0) continue;
      obstacles_.add_code(script_.line_at(command.span.begin),
                          cat({program, " is a program of ", source_.syntax.scheduler}));
    }
  }

  /// Lines that set the variables which the new scheduler lacks.
  std::string definitions() const {
    std::string lines;
    for (const auto& [name, code] : definitions_) append(lines, {"export ", name, "=", code, "\n"});
    return lines;
  }

  /// The variables that a task may read: those that the script exports, and those that were renamed.
  std::set<std::string> task_variables() const {
    std::set<std::string> names = renamed_;
    for (const SimpleCommand& command : outline_.commands) {
      if (!command.program || outline_.at(*command.program) != "export" || command.block != 0 ||
          is_replaced(command.span.begin))
        continue;
      for (const Span word : command.words) {
        const std::string_view assignment = outline_.at(word);
        if (is_assignment(assignment)) names.emplace(assignment.substr(0, assignment.find('=')));
      }
    }
    names.erase("OMP_NUM_THREADS");
    std::erase_if(names, [](const std::string& name) {
      return is_one_of(name, {"PATH", "LD_LIBRARY_PATH"}) || name.starts_with("OMPI_");
    });
    return names;
  }

  std::string text() const {
    std::string out;
    for (std::size_t at = 0; at < script_.text.size();) {
      if (const auto insertion = insertions_.find(at); insertion != insertions_.end())
        out += insertion->second;
      const auto edit = edits_.find(at);
      out += edit == edits_.end() ? std::string_view(script_.text).substr(at, 1) : edit->second.text;
      at = edit == edits_.end() ? at + 1 : edit->second.end;
    }
    return out;
  }

 private:
  struct Edit {
    std::size_t end = 0;
    std::string text{};
  };

  bool is_replaced(std::size_t offset) const {
    const auto next = edits_.upper_bound(offset);
    return next != edits_.begin() && std::prev(next)->second.end > offset;
  }

  void rename(Span span, const Request& request) {
    const Syntax& old = source_.syntax;
    const std::string_view name = outline_.at(span);
    const auto known = std::ranges::find(old.variables, name, &SchedulerWord::word);
    const bool has_prefix =
        std::ranges::any_of(old.prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
    if (is_one_of(name, {"srun", "jsrun", "aprun"}) && !launch_lines_.contains(script_.line_at(span.begin))) {
      obstacles_.add_code(script_.line_at(span.begin), cat({name, " stands where it is not understood"}));
    }
    if (known == old.variables.end() && !has_prefix) return;
    // A name such as JOB_ID may be a mere word, or a variable of the script's own.
    const std::string_view before = outline_.at({0, span.begin});
    const bool is_read = before.ends_with('$') || outline_.places[span.begin] == ShellPlace::expansion ||
                         before.ends_with("${");
    if (!has_prefix && (!is_read || assigned_.contains(name))) return;
    if (known != old.variables.end() && was_unset(known->meaning)) return;

    const std::optional<std::string> renamed =
        known == old.variables.end() ? std::nullopt : name_for(known->meaning, request);
    if (!renamed) {
      return obstacles_.add_code(script_.line_at(span.begin),
                                 cat({name, " has no equivalent on ", syntax_.scheduler}), std::string(name));
    }
    renamed_.insert(*renamed);
    replace(span, *renamed);
  }

  /// Whether the old scheduler would not have set the variable for this job, so that a default in the script
  /// counts.
  bool was_unset(JobFact fact) const {
    const Counts& stated = source_.stated;
    if (fact == JobFact::array_index) return !source_.request->is_array;
    return (fact == JobFact::cores_per_task && !stated.cores_per_task) ||
           (fact == JobFact::tasks_per_node && !stated.tasks_per_node);
  }

  std::optional<std::string> name_for(JobFact meaning, const Request& request) {
    const auto define = [&](std::string_view name,
                            const std::optional<Piece>& code) -> std::optional<std::string> {
      if (!code) return std::nullopt;
      definitions_[std::string(name)] = code->view();
      return std::string(name);
    };
    constexpr std::array<SchedulerWord, 6> counts{{{"JOBMETA_TASKS", JobFact::tasks},
                                                   {"JOBMETA_THREADS", JobFact::threads},
                                                   {"JOBMETA_CORES_PER_TASK", JobFact::cores_per_task},
                                                   {"JOBMETA_CORES", JobFact::cores},
                                                   {"JOBMETA_NODES", JobFact::nodes},
                                                   {"JOBMETA_TASKS_PER_NODE", JobFact::tasks_per_node}}};
    if (const auto name = word_for(counts, meaning, true)) return define(*name, value_of(meaning, request));
    if (const auto word = word_for(syntax_.variables, meaning, request.is_array)) return std::string(*word);
    if (meaning == JobFact::array_index) return "JOBMETA_ARRAY_INDEX";
    if (meaning == JobFact::submit_directory) return define("JOBMETA_SUBMIT_DIR", "$PWD");
    if (meaning == JobFact::job_name)
      return request.jobname ? define("JOBMETA_JOB_NAME", shell_quote(*request.jobname)) : std::nullopt;
    if (request.is_array || syntax_.job_id_code.empty()) return std::nullopt;
    return define("JOBMETA_JOB_ID", cat({"$(", syntax_.job_id_code, ")"}));
  }

  const Analysis& source_;
  const ScriptText& script_;
  const ShellOutline& outline_;
  const Syntax& syntax_;
  Obstacles& obstacles_;
  std::map<std::size_t, Edit> edits_;
  std::map<std::size_t, std::string> insertions_;
  std::map<std::string, std::string> definitions_;
  std::set<std::string_view> assigned_;
  std::set<std::size_t> launch_lines_;
  std::set<std::string> renamed_;
};

}  // namespace jobmeta::inline v0_2::detail
