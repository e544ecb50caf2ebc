#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/command.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"
#include "jobmeta/script/formula/quantity.hpp"
#include "jobmeta/script/request/dependency.hpp"
#include "jobmeta/script/request/job_array.hpp"
#include "jobmeta/script/request/mail_events.hpp"
#include "jobmeta/script/request/step.hpp"

namespace jobmeta::inline v0_2 {

/// One directive, without the pragma that starts its line.
struct Directive {
  std::string resource{};  ///< The one that it comes from, if any.
  std::string flag{};      ///< All that comes before the value, such as `--qos=` or `-q `.
  std::string value{};     ///< Quoted as the scheduler needs it; empty for a switch.

  bool operator==(const Directive&) const = default;
};

/// A launcher that was asked for by name. All parts are empty for `none`.
struct LauncherChoice {
  std::string kind{};  ///< Whose options it takes, such as `srun` or `pals`; empty if it is not known.
  std::string code{};  ///< The shell code that starts it, up to where the counts go.
  std::string rest{};  ///< The shell code after those: its own options, or a container.

  bool operator==(const LauncherChoice&) const = default;
};

/// The value of one of the dialect's own resources that has no flag, such as Slurm's `mpi_plugin`.
struct DialectValue {
  std::string resource{};
  std::string text{};
  bool is_given = false;  ///< Whether it was set, as opposed to being a default.

  bool operator==(const DialectValue&) const = default;
};

/// A variable that every task gets.
struct TaskVariable {
  std::string name{};
  Value value{};  ///< Text, unless it was given as raw() shell code.

  bool operator==(const TaskVariable&) const = default;
};

/// Nodes that run the same number of tasks.
struct NodeGroup {
  std::int64_t nodes = 1;
  std::int64_t tasks_per_node = 1;
};

/// What a job asks for. Every formula is evaluated, every limit checked and the layout settled. The members
/// are named after the resources of the built-in machines; those that were not asked for are empty.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are in the order of their subjects.
struct Request {
  std::int64_t mpi = 1;  ///< Tasks in all.
  std::int64_t omp = 1;  ///< Threads of each task.
  std::int64_t cores_per_task = 1;
  bool asks_cores_per_task = false;  ///< As opposed to following `omp`.

  /// These two are both known, or both left to the scheduler.
  std::optional<std::int64_t> nodes{};
  std::optional<std::int64_t> mpi_per_node{};  ///< On the fullest node.
  bool asks_nodes = false;                     ///< As opposed to following from the other counts.
  bool asks_mpi_per_node = false;
  bool is_filled =
      false;  ///< Whether the launcher fills all nodes but the last, and does not spread the tasks.
  std::optional<std::int64_t> cores_per_node{};

  /// Either count follows from the other where the layout allows it. They are never 0.
  std::optional<std::int64_t> gpus_per_node{};
  std::optional<std::int64_t> gpus_per_task{};
  bool asks_gpus_per_node = false;  ///< Whether the dialect is to write it.
  bool asks_gpus_per_task = false;
  std::optional<std::string> gpu_type{};

  /// At most one of these two is set.
  std::optional<Bytes> memory_per_node{};  ///< Zero asks for all that a node has.
  std::optional<Bytes> memory_per_core{};

  std::optional<std::chrono::seconds> time{};
  std::optional<std::string> queue{};
  std::optional<std::string> account{};
  std::optional<std::string> jobname{};
  std::optional<std::string> output{};
  std::optional<std::string> error{};
  std::optional<JobArray> array{};
  std::vector<Dependency> dependencies{};
  bool exclusive = false;
  std::optional<std::string> qos{};
  std::optional<std::string> constraint{};
  std::optional<std::string> reservation{};
  std::optional<std::string> mail{};
  std::optional<MailEvents> mail_on{};
  std::optional<bool> requeue{};
  std::optional<std::chrono::seconds> warning{};

  std::vector<std::string> modules{};
  std::vector<TaskVariable> env{};
  Value directory{};     ///< Text, unless it was given as raw() shell code.
  std::string before{};  ///< This and the next three are shell code.
  std::string after{};
  std::string launcher_options{};
  std::string wrapper{};
  std::optional<LauncherChoice> launcher{};
  Steps steps{};  ///< With all their counts. A job's command is one step.

  std::vector<DialectValue> dialect_values{};

  Command shell{"/bin/bash"};  ///< The program of the #! line, and its options.

  /// The built-in resources that the machine hides, or writes with a flag of its own. Their values may have a
  /// form that only the site knows, so apart from the layout they are not in the members above.
  std::vector<std::string> left_to_site{};
  std::vector<Directive> site_directives{};  ///< Those of the resources that have a flag, and of `directive`.
  std::vector<Directive> additions{};        ///< See Dialect::takes_additions.
  bool is_array = false;                     ///< Also where the array is left to the site.

  [[nodiscard]] bool is_left_to_site(std::string_view resource) const {
    return std::ranges::count(left_to_site, resource) > 0;
  }

  /// Whether the site books the cores of a task in a way of its own, or not at all.
  [[nodiscard]] bool leaves_cores_to_site() const {
    return is_left_to_site("cores_per_task") || (!asks_cores_per_task && is_left_to_site("omp"));
  }

  /// Whether a step runs on other tasks than the job's.
  [[nodiscard]] bool is_part(const Step& step) const {
    return step.mpi != mpi || step.cores_per_task != cores_per_task;
  }

  [[nodiscard]] bool has_parts() const {
    return std::ranges::any_of(steps, [this](const Step& step) { return is_part(step); });
  }

  [[nodiscard]] std::optional<DialectValue> dialect_value(std::string_view resource) const {
    const auto found = std::ranges::find(dialect_values, resource, &DialectValue::resource);
    if (found == dialect_values.end()) return std::nullopt;
    return *found;
  }

  /// Whether the nodes are known, and all run the same number of tasks.
  [[nodiscard]] bool is_even() const { return nodes && mpi_per_node && *nodes * *mpi_per_node == mpi; }

  /// Whether the nodes are known, and all but the last run `mpi_per_node` tasks.
  [[nodiscard]] bool fills_nodes() const {
    return mpi_per_node && detail::divide_up(mpi, *mpi_per_node) == nodes;
  }

  /// The tasks on the nodes, fuller ones first; a node for each task if the nodes are unknown.
  [[nodiscard]] std::vector<NodeGroup> node_groups() const {
    if (!nodes) return {{mpi, 1}};
    if (is_filled && !is_even())
      return {{*nodes - 1, *mpi_per_node}, {1, mpi - (*nodes - 1) * *mpi_per_node}};
    const std::int64_t fuller = mpi % *nodes;
    if (fuller == 0) return {{*nodes, mpi / *nodes}};
    return {{fuller, mpi / *nodes + 1}, {*nodes - fuller, mpi / *nodes}};
  }

  bool operator==(const Request&) const = default;
};

}  // namespace jobmeta::inline v0_2
