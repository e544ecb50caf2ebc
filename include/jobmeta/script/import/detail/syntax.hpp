#pragma once

#include <span>
#include <string_view>

#include "jobmeta/script/dialects/detail/directive_words.hpp"
#include "jobmeta/script/import/detail/option_parser.hpp"

namespace jobmeta::inline v0_2::detail {

class Reading;

/// What a scheduler's variable, or a pattern in a path, stands for.
enum class JobFact {
  job_id,    // In an array, that of the element.
  array_id,  // The same for all elements.
  array_index,
  job_name,
  submit_directory,
  tasks,
  threads,
  cores_per_task,
  nodes,
  tasks_per_node,
  cores,
};

/// A scheduler's word for one of those.
struct SchedulerWord {
  std::string_view word;
  JobFact meaning;
};

/// What it takes to read a scheduler's scripts, beside the table of its Dialect. It is kept apart from that
/// so that a program which only writes scripts does not compile it.
struct Syntax {
  std::string_view scheduler;
  OptionSet options{};
  Lexing lexing{};
  bool continues_lines = false;   // Whether a backslash joins the next line to a directive.
  bool refuses_comments = false;  // At the end of a directive.
  bool quotes_run_on = false;     // Whether a word with quotes takes in the rest of its line.
  bool needs_shebang = false;
  std::string_view
      list_flag{};  // The option whose value is a list of `name=value`, each an option of its own.

  bool first_of_list_wins = false;    // As opposed to the last of one name.
  std::string_view separator_word{};  // Between the components of a heterogeneous job.

  /// Reads the options that the table of the Dialect does not explain.
  void (*read)(Reading& reading) = nullptr;

  bool starts_at_home = false;
  bool joins_streams = true;       // Whether standard error goes to the output's file by default.
  std::string_view export_all{};   // The directive without which the job lacks the submitter's environment.
  std::string_view job_id_code{};  // Prints the job's id, where no variable has it.
  std::span<const SchedulerWord> variables{};
  std::span<const std::string_view> prefixes{};  // Of all its variables.
  std::span<const SchedulerWord> patterns{};
  std::string_view pattern_mark{};  // Starts every pattern.
  std::span<const std::string_view> programs{};
};

}  // namespace jobmeta::inline v0_2::detail
