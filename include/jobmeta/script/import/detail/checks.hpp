#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/import/detail/analysis.hpp"
#include "jobmeta/script/import/finding.hpp"

// What wastes a night in the queue. A false alarm is a fault, so each check keeps quiet where a script may be
// right.
namespace jobmeta::inline v0_2::detail {

using ScriptFindings = std::vector<ScriptFinding>;

inline void check_file(const Analysis& analysis, ScriptFindings& findings) {
  const ScriptText& script = analysis.script;
  if (script.first_crlf_line != 0) {
    findings.push_back({script.first_crlf_line,
                        "the line ends in CRLF, which the scheduler or the shell refuses",
                        "save the file with Unix line ends"});
  }
  if (script.has_byte_order_mark) {
    findings.push_back(
        {1, "the file starts with a byte-order mark, which hides its first line", "save it without one"});
  }
  if (script.shebang.empty() && analysis.syntax.needs_shebang) {
    findings.push_back({1, cat({analysis.dialect.name, " refuses a script that does not start with #!"}),
                        "make #!/bin/bash its first line"});
  }
}

/// Whether the option has `$NAME` or `$(`, outside single quotes, in a place where the scheduler leaves that
/// as it is.
inline bool has_shell_variable(const ScriptOption& option, const Syntax& syntax) {
  const bool expands_paths =
      syntax.pattern_mark == "$" && is_one_of(option.flag, {"-o", "-e", "-wd", "-d", "-i"});
  if (expands_paths || contains(option.written, '\'') || is_one_of(option.flag, {"-E", "-Ep", "--wrap"}))
    return false;
  const std::string_view text = option.written;
  for (std::size_t at = text.find('$'); at != npos && at + 1 < text.size(); at = text.find('$', at + 1)) {
    if ((is_letter(text[at + 1]) || contains("_{(", text[at + 1])) && text[at - 1] != '\\') return true;
  }
  return false;
}

inline void check_variables(const Analysis& analysis, ScriptFindings& findings) {
  for (const ScriptOption& option : analysis.reading.options) {
    if (!has_shell_variable(option, analysis.syntax)) continue;
    std::erase_if(findings, [&](const ScriptFinding& other) {
      return other.line == option.line && contains(other.cause, excerpt(option.written));
    });
    findings.push_back(
        {option.line,
         cat({excerpt(option.written), " has a shell variable, which is not expanded in a directive"}),
         "write the value itself, or give the option on the command line"});
  }
}

inline bool has_any_option(const std::vector<GivenOption>& options,
                           std::initializer_list<std::string_view> flags) {
  return std::ranges::any_of(options,
                             [&](const GivenOption& option) { return is_one_of(option.flag, flags); });
}

/// The cores that the directives book, unless the job has whole nodes of a size that they do not say.
inline std::optional<std::int64_t> booked_cores(const Analysis& analysis) {
  const Counts& stated = analysis.stated;
  const std::vector<GivenOption> options(analysis.reading.options.begin(), analysis.reading.options.end());
  const bool has_more =
      analysis.reading.find("exclusive") != nullptr ||
      has_any_option(options, {"--overcommit", "--threads-per-core", "--ntasks-per-core", "--cpus-per-gpu",
                               "--ntasks-per-gpu", "--ntasks-per-socket", "--exclusive"});
  if (has_more || !analysis.reading.unknowns.empty()) return std::nullopt;
  if (stated.slots) return stated.slots;
  if (!stated.tasks && !stated.tasks_per_node)
    return stated.nodes || !stated.cores_per_task ? std::nullopt : stated.cores_per_task;
  // Many sites give whole nodes, and then need no count of cores.
  if (!stated.cores_per_task && stated.nodes) return std::nullopt;
  return *analysis.reading.counts.tasks * *analysis.reading.counts.cores_per_task;
}

inline void check_launch(const Analysis& analysis, const ReadLaunch& launch, ScriptFindings& findings) {
  if (!launch.is_understood || has_any_option(launch.options, {"--overcommit", "--oversubscribe"})) return;
  const Counts& stated = analysis.stated;
  const Counts& job = analysis.reading.counts;
  const auto report = [&](const std::string& cause) {
    findings.push_back({launch.line, cat({launch.program, " ", cause}),
                        "make the two agree, or leave the count out of the launch line"});
  };
  const std::optional<std::int64_t> tasks = tasks_of(launch, stated.nodes);
  const std::optional<std::int64_t> cores = booked_cores(analysis);
  const bool states_tasks = !stated.slots && (stated.tasks || stated.tasks_per_node);
  const std::int64_t each = launch.cores_per_task.number.value_or(1);
  const bool may_be_our_step =
      analysis.is_ours && (launch.kind != "srun" || has_any_option(launch.options, {"--exact"}));
  if (stated.nodes && launch.nodes.number > stated.nodes) {
    report(cat({"asks for ", *launch.nodes.number, " nodes, but the job has ", *stated.nodes}));
  } else if (tasks && states_tasks && tasks > job.tasks &&
             (analysis.body.launches.size() == 1 ? !launch.cores_per_task.is_given
                                                 : job.cores_per_task == 1) &&
             !may_be_our_step) {
    report(cat({"starts ", *tasks, " tasks, but the job asks for ", *job.tasks}));
  } else if (cores && (tasks || states_tasks) && tasks.value_or(*job.tasks) * each > *cores) {
    report(cat({"needs ", tasks.value_or(*job.tasks) * each, " cores, but the job has ", *cores}));
  } else if (launch.tasks.number && states_tasks && tasks < job.tasks && tasks != job.nodes &&
             !may_be_our_step) {
    // Fewer tasks are right for one step of several, for tasks with more cores, and for one on each node.
    const bool is_only_work =
        analysis.body.launches.size() == 1 && launch.obstacle.empty() && launch.options.empty();
    const bool has_more_cores = launch.cores_per_task.is_given || launch.tasks_per_node.is_given ||
                                launch.threads.is_unknown() || launch.threads.number > job.cores_per_task;
    if (is_only_work && !has_more_cores)
      report(cat({"starts only ", *tasks, " of the job's ", *job.tasks, " tasks"}));
  }
}

inline void check_threads(const Analysis& analysis, ScriptFindings& findings) {
  const std::optional<std::int64_t> cores = booked_cores(analysis);
  const ReadLaunch* launch = main_launch(analysis.body.launches);
  const std::optional<std::int64_t> threads =
      (launch != nullptr ? launch->threads : analysis.body.threads).number;
  if (!cores || threads.value_or(1) == 1 || (launch == nullptr && !analysis.body.launches.empty())) return;

  std::optional<std::int64_t> tasks = 1;
  if (launch != nullptr) {
    tasks = tasks_of(*launch, analysis.stated.nodes);
    const bool takes_jobs_tasks = !launch->tasks.is_unknown() && !launch->tasks_per_node.is_given &&
                                  !has_any_option(launch->options, {"--map-by"});
    if (!tasks && takes_jobs_tasks)
      tasks = launch->tasks.meaning == JobFact::cores ? cores : analysis.reading.counts.tasks;
  }
  if (!tasks || *tasks * *threads <= *cores) return;
  const std::size_t line = analysis.body.threads.number == threads
                               ? analysis.script.line_at(analysis.body.threads_value.begin)
                               : launch->line;
  findings.push_back({line,
                      cat({"OMP_NUM_THREADS=", *threads, " gives ", *tasks, " task(s) ", *tasks * *threads,
                           " threads on ", *cores, " core(s)"}),
                      "book a core for each thread, or use fewer threads"});
}

/// A launch line that sends its output to a fixed name, in a script that enters no folder of an element's
/// own.
inline void check_array_redirections(const Analysis& analysis, ScriptFindings& findings) {
  const ShellOutline& outline = analysis.script.outline;
  const bool moves = std::ranges::any_of(outline.commands, [&](const SimpleCommand& command) {
    return command.program && is_one_of(outline.at(*command.program), {"cd", "pushd", "source", "."}) &&
           contains(outline.at(command.span), '$') && !enters_submit_directory(analysis, command);
  });
  for (const ReadLaunch& launch : analysis.body.launches) {
    for (const Span redirection : launch.command->redirections) {
      std::string_view file = outline.at(redirection);
      take_while(file, "12&");
      if (moves || launch.command->block != 0 || !skip(file, ">") || contains_any(file, ">&$`(") ||
          contains(file, "/dev/") || trim(file).empty())
        continue;
      findings.push_back({launch.line, cat({"every element of the array writes ", excerpt(trim(file))}),
                          "put the index in its name"});
    }
  }
}

inline void check_array_files(const Analysis& analysis, ScriptFindings& findings) {
  const std::optional<JobArray>& array = analysis.request->array;
  if (!array || (array->ranges.size() == 1 && array->ranges[0].first == array->ranges[0].last)) return;
  check_array_redirections(analysis, findings);
  const auto appends = [](const ScriptOption& option) {
    return option.flag == "--open-mode" && option.value == "append";
  };
  const Syntax& syntax = analysis.syntax;
  const auto index = std::ranges::find(syntax.patterns, JobFact::array_index, &SchedulerWord::meaning);
  if (index == syntax.patterns.end() || std::ranges::any_of(analysis.reading.options, appends)) return;
  std::string reported;
  for (const char* name : {"output", "error"}) {
    const ReadSetting* file = analysis.reading.find(name);
    if (file == nullptr || file->text == reported || file->text.starts_with("/dev/") ||
        file->text.ends_with('/'))
      continue;
    std::string path = file->text;
    if (syntax.pattern_mark == "%") std::erase_if(path, is_digit);  // As in %4a.
    const bool differs = std::ranges::any_of(syntax.patterns, [&](const SchedulerWord& pattern) {
      return (pattern.meaning == JobFact::array_index || pattern.meaning == JobFact::job_id) &&
             contains(path, pattern.word);
    });
    // Grid Engine takes a path for a folder if there is one, so there only a name with an ending is sure to
    // be a file.
    if (differs || (syntax.pattern_mark == "$" && (!contains(base_name(path), '.') || path.ends_with('.'))))
      continue;
    reported = file->text;
    findings.push_back({file->line, cat({"every element of the array writes ", excerpt(file->text)}),
                        cat({"put ", index->word, " in its name"}), name});
  }
}

inline ScriptFindings findings_of(const Analysis& analysis) {
  ScriptFindings findings;
  check_file(analysis, findings);
  for (const ScriptFindings* some : {&analysis.scanner.ignored, &analysis.scanner.slips,
                                     &analysis.reading.refusals, &analysis.contradictions}) {
    findings.insert(findings.end(), some->begin(), some->end());
  }
  // In a script of ours, values are what its author asked for.
  if (!analysis.is_ours) check_variables(analysis, findings);
  const bool has_components =
      std::ranges::count(analysis.reading.unknowns, "hetjob", &ScriptFinding::name) > 0;
  if (!analysis.request || !analysis.reading.refusals.empty() || has_components) return findings;
  const std::size_t before = findings.size();
  for (const ReadLaunch& launch : analysis.body.launches) check_launch(analysis, launch, findings);
  if (analysis.is_ours) return findings;
  if (findings.size() == before) check_threads(analysis, findings);
  check_array_files(analysis, findings);
  return findings;
}

}  // namespace jobmeta::inline v0_2::detail
