#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/option.hpp"
#include "jobmeta/script/dialects/quoting.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2 {

/// The shell code that a scheduler needs in a script. Each of the first three is one or more lines.
struct ScriptBody {
  std::string setup{};          ///< Before the machine's extra text.
  std::string after_command{};  ///< After the launch line, if there is one.
  std::string ending{};         ///< At the very end.

  std::string launcher_options{};  ///< For the scheduler's own launcher.
  std::string host_lister{};       ///< See Step.
};

/// Where a scheduler looks for directives.
enum class DirectiveReach {
  nowhere,          ///< They are only comments.
  header,           ///< At the start of a line, before the first command.
  indented_header,  ///< The same, also after blanks.
  whole_script,     ///< At the start of any line.
};

/// A scheduler's way of writing a job script. A program gives its own in ComputerOptions::dialect.
struct Dialect {
  std::string name{};
  std::string submitter{};     ///< The program and any options, such as `sbatch`.
  std::string pragma{};        ///< Starts each directive, such as `#SBATCH`.
  std::string other_pragma{};  ///< Another spelling of it.
  DirectiveReach reach = DirectiveReach::header;

  std::string tag = "--";       ///< Before the flag of a resource that a machine adds.
  std::string separator = "=";  ///< Between that flag and its value.

  std::vector<Option> options{};                         ///< In the order in which they are written.
  std::vector<ResourceOptions> resources{};              ///< Beside the built-in ones.
  ScriptBody (*body)(const Request& request) = nullptr;  ///< It may throw Refusal.

  /// One line of text as a word of a directive. Throws ValueError if the scheduler cannot take it.
  std::string (*quote)(std::string_view text) = backslash_quoted;
  bool splits_at_commas = false;  ///< Whether `-l a=1,b=2` is two requests, even inside quotes.

  /// Whether a dependency can name this job. Without the function, any id can.
  bool (*is_job_id)(std::string_view text) = nullptr;
  bool takes_singleton = false;
  std::string array_index{};  ///< The variable that holds the index of an array's element.

  std::string launcher = "mpirun";       ///< The program, and any options, that starts tasks by default.
  bool tells_launcher_the_tasks = true;  ///< Whether that finds the number of tasks in the job by itself.
};

}  // namespace jobmeta::inline v0_2
