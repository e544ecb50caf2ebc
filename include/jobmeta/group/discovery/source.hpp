#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/facts.hpp"
#include "jobmeta/group/group.hpp"

namespace jobmeta::inline v0_2 {

/// Where a launcher runs among the others. The order is from the innermost, which wins, to the outermost. Two
/// sources of one precedence cannot nest, so they must agree.
enum class Precedence {
  framework,  ///< Starts the workers of one node, as torchrun does.
  settings,   ///< Variables that anyone may set, as JAX's are. They win only if they split an outer launch.
  mpi,        ///< An mpirun.
  nested_scheduler,  ///< A scheduler that can run in a job of another, as Flux does.
  scheduler,         ///< A batch system, and a launcher that is part of it, such as srun.
  platform,          ///< What provides the machines, such as Valohai.
};

/// Whether some launcher has numbered this process. A batch script, for one, is alone.
enum class ProcessRole { alone, launched };

/// What a process is told of the job that it runs in.
struct AllocationFacts {
  std::optional<std::string> job_id{};
  Fact<Hosts> hosts{};
  std::optional<int> slots{};  ///< Used if `hosts` have none.
  Fact<std::string> host{};    ///< This process's own, as the scheduler calls it.
  Fact<std::string>
      port_key{};  ///< Names the job. A port follows from it where the launch has no key of its own.
  std::string launcher = "mpirun";  ///< What a lone process is advised to start its ranks with.
  std::vector<std::string> notes{};
  JobDetails details{};
};

/// One launcher, scheduler or platform that discover() knows. Each function that it has returns nothing where
/// the source is absent, and throws InputError for malformed variables.
struct Source {
  std::string name;  ///< For Group::source() and JOBMETA_USE_SOURCE.
  Precedence precedence = Precedence::scheduler;

  std::function<std::optional<LaunchFacts>(const EnvironmentReader&)> read_launch{};
  std::function<std::optional<AllocationFacts>(const EnvironmentReader&, ProcessRole)> read_allocation{};

  /// In place of those two, for a source with a file that describes the whole group. If the file is there but
  /// cannot be read, it may throw NoAnswerError, which counts only where no inner launcher answers.
  std::function<Fact<Group>(const EnvironmentReader&)> read_group{};

  // A scheduler may hand a job all the variables of its submitter, stale ranks included. The rest tells those
  // apart.

  /// The variables by which one of its launches differs from another. The launch is stale if a scheduler
  /// started this task with all of them as they are now.
  std::vector<std::string> fingerprint{};

  /// For a launcher whose fingerprint can repeat: part of the name of a process that it puts above its ranks.
  std::string proxy_name{};

  /// For a scheduler: the variables that name its job. All that it tells is stale if another scheduler
  /// started this task with them as they are now.
  std::vector<std::string> job_variables{};

  /// How to find the process that a scheduler started: by the variable with its id, or else as the child of a
  /// process of this name.
  std::string task_pid_variable{};
  std::string daemon_name{};
};

}  // namespace jobmeta::inline v0_2
