#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/option.hpp"
#include "jobmeta/script/dialects/quoting.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2 {

/// How a script learns the host of each task, for a launcher that would misplace them by itself.
struct TaskHosts {
  std::string file{};    ///< A shell word for the scheduler's own file, if that has a line for each task.
  std::string lister{};  ///< Otherwise a command that prints those lines.
  bool are_known_to_mpi = false;  ///< Whether every mpirun places the whole job rightly without them.
};

/// The shell code that a scheduler needs in a script. Each of the first three is one or more lines.
struct ScriptBody {
  std::string setup{};          ///< Before the machine's extra text.
  std::string after_command{};  ///< Before the script exits with JOBMETA_STATUS, if it has a command.
  std::string ending{};         ///< At the very end.

  std::string launcher_options{};  ///< For the scheduler's own launcher.
  TaskHosts hosts{};

  bool sends_warning = false;  ///< Whether the scheduler sends the script its SIGUSR1. If not, a timer does.
  std::string warning_sender{};  ///< Signals the tasks of the scheduler's own launcher, if that does not.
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

  /// Whether a flag that starts with a colon adds to a directive that a row builds, from Request::additions.
  bool takes_additions = false;

  /// Whether a dependency can name this job. Without the function, any id can.
  bool (*is_job_id)(std::string_view text) = nullptr;
  bool takes_singleton = false;
  std::string array_index{};  ///< The variable that holds the index of an array's element.

  std::string launcher = "mpirun";       ///< The program, and any options, that starts tasks by default.
  bool tells_launcher_the_tasks = true;  ///< Whether that finds the number of tasks in the job by itself.
  std::string launch_setup{};  ///< Lines that a script needs before it starts tasks, unless it is a template.
  std::string
      hydra_bootstrap{};    ///< Intel MPI's name for the way in which this scheduler reaches other nodes.
  std::string node_file{};  ///< A shell word for the file of the job's hosts, which Open MPI must be given.
};

}  // namespace jobmeta::inline v0_2
