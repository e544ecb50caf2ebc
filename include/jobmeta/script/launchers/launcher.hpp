#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2::detail {

/// What goes around the command that a script runs.
struct Launch {
  std::optional<std::int64_t> mpi{};
  std::optional<std::int64_t> omp{};
  std::optional<std::int64_t> nodes{};
  std::string options{};      // Shell code, for the scheduler's own launcher.
  std::string host_lister{};  // Shell code that prints each task's host, where mpirun would misplace them.
  std::optional<std::string> launcher{};
  std::string after{};  // Lines that follow the command.
};

/// The chosen launcher; else the scheduler's own; else mpirun, unless there is a single task.
inline Command choose_launcher(const Scheduler* scheduler, const Launch& launch) {
  if (launch.launcher) {
    if (trim(*launch.launcher).empty()) {
      throw ValueError("launcher: expected a program or none, found empty text");
    }
    return equal_ignoring_case(*launch.launcher, "none") ? Command() : command_words(*launch.launcher);
  }
  const std::string_view usual = scheduler != nullptr ? scheduler->launcher : "mpirun";
  if (usual != "mpirun") return command_words(usual);
  const bool in_queue = scheduler != nullptr && scheduler->name != "local";
  return launch.mpi > 1 || (!launch.mpi && in_queue) ? Command{"mpirun"} : Command();
}

/// Counts that are not known are left for the launcher to take from the job.
inline std::string launcher_options(std::string_view program, const Launch& launch) {
  std::string options;
  const auto add = [&](std::string_view flag, const std::optional<std::int64_t>& count) {
    if (count) append(options, {flag, *count});
  };
  if (program == "srun") {
    add(" --ntasks=", launch.mpi);
    add(" --cpus-per-task=", launch.omp);  // Some releases of srun do not inherit it.
    if (!launch.omp) options += " ${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK}";
    add(" --nodes=", launch.nodes);
  } else if (program == "flux") {
    if (!launch.mpi) {
      throw ValueError(
          "flux run must be told the number of tasks: start from the built-in flux, or write the launcher "
          "before #SUBMISSION_SUBSTITUTION# in a template");
    }
    add(" -n ", launch.mpi);
    add(" -c ", launch.omp);
    add(" -N ", launch.nodes);
  } else {
    add(" -n ", launch.mpi);
  }
  return options;
}

/// The lines that run `command` on all tasks, with each argument unchanged. Throws ValueError.
inline std::string launch_lines(const Scheduler* scheduler, const Launch& launch, Command command) {
  if (command[0].empty() || command[0].starts_with('-')) {
    throw ValueError(cat({"expected a program to run, found ", excerpt(command[0])}));
  }
  const Command launcher = choose_launcher(scheduler, launch);
  const std::string_view program = launcher.empty() ? std::string_view() : base_name(launcher[0]);
  const bool is_native = program == "srun" || program == "flux";
  if (!launch.options.empty() && !is_native) {
    throw ValueError(
        cat({"the option", launch.options, " is for ", scheduler->launcher, ", which is not the launcher"}));
  }
  if (launcher.empty()) return cat({shell_command(command), "\n", launch.after});

  bool has_lone_colon = false;
  for (const std::string& word : command) {
    has_lone_colon |= word == ":";
    if (program == "flux" && contains(word, "{{")) {
      throw ValueError(cat({"flux run would expand the {{ in ", excerpt(word)}));
    }
  }
  // To srun and mpirun a lone colon starts another program.
  if (has_lone_colon) command = {"sh", "-c", "exec " + shell_command(command)};

  std::string lines;
  std::string options = launcher_options(program, launch) + launch.options;
  if (!is_native && launch.omp > 1) {
    // Open MPI would bind each rank, with all its threads, to one core.
    lines += "export OMPI_MCA_hwloc_base_binding_policy=\"${OMPI_MCA_hwloc_base_binding_policy:-none}\"\n";
  }
  if (!is_native && !launch.host_lister.empty()) {
    append(lines, {"task_hosts=$(mktemp) || exit 1\ntrap 'rm -f \"$task_hosts\"' EXIT\n", launch.host_lister,
                   " >\"$task_hosts\"\n"});
    options += " -machinefile \"$task_hosts\"";
  }
  return cat({lines, shell_command(launcher), options, " ", shell_command(command), "\n", launch.after});
}

}  // namespace jobmeta::inline v0_2::detail
