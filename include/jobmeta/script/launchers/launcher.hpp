#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/request/step.hpp"

namespace jobmeta::inline v0_2 {

/// Where the tasks of a step go, and what they need there.
struct Placement {
  enum class Share {
    whole,   ///< The step runs on the job's own tasks.
    part,    ///< It has other counts, and runs alone.
    beside,  ///< It runs beside other steps.
  };

  Share share = Share::whole;
  std::optional<std::int64_t> nodes{};           ///< Those of the job.
  std::optional<std::int64_t> tasks_per_node{};  ///< Of a whole step, if all nodes but the last have as many.
  bool shares_gpus = false;                      ///< Whether the job asked for GPUs only by the node.
  bool has_gpus = false;                         ///< Whether the step uses any.
  bool is_warned = false;                        ///< Whether the launcher has to pass on SIGUSR1.

  /// A shell word for a file with the host of each task. It is empty where MPI finds the hosts by itself.
  std::string host_file{};
  bool is_node_file = false;      ///< Whether that is the scheduler's own, which most launchers know.
  std::string hydra_bootstrap{};  ///< See Dialect.

  std::vector<std::string> variables{};  ///< The names of those that every task must get.
  std::vector<std::string> options{};    ///< The words that the machine or the caller gives the launcher.

  /// The value that `options` gives to any of these flags, which is empty for a switch.
  [[nodiscard]] std::optional<std::string_view> option(std::initializer_list<std::string_view> flags) const {
    for (auto word = options.begin(); word != options.end(); ++word) {
      std::string_view value = *word;
      if (value.size() > 2 && detail::is_digits(value.substr(2)) &&
          detail::is_one_of(value.substr(0, 2), flags))
        return value.substr(2);
      if (!detail::is_one_of(detail::take_until(value, '='), flags)) continue;
      return value.empty() && word + 1 != options.end() ? word[1] : value;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has_option(std::initializer_list<std::string_view> flags) const {
    return option(flags).has_value();
  }

  /// Throws ValueError if `options` has another count than the request under any of its `spellings`.
  void require_agreement(std::string_view flag, std::optional<std::int64_t> count,
                         std::initializer_list<std::string_view> spellings) const {
    const std::optional<std::string_view> given = option(spellings);
    if (!count || !given || given == detail::cat({*count})) return;
    throw ValueError(detail::cat(
        {"the request gives the launcher ", flag, *count, ", but its own options say ", excerpt(*given)}));
  }

  /// `flag` and `count`; nothing if that is unknown, or if `options` says the same.
  [[nodiscard]] std::string count_option(std::string_view flag, std::optional<std::int64_t> count,
                                         std::initializer_list<std::string_view> spellings) const {
    require_agreement(flag, count, spellings);
    return count && !has_option(spellings) ? detail::cat({" ", flag, *count}) : "";
  }
};

/// What a launcher needs for one step, as shell code.
struct LaunchParts {
  std::string setup{};                     ///< Lines that come before the launch line.
  std::vector<std::string> assignments{};  ///< `NAME=word`, for the launcher alone.
  std::string options{};                   ///< Between the launcher and the command.
  bool reads_host_file = false;            ///< The file is made only if this is set.
};

/// A program that starts tasks. A machine's own launchers go in ComputerOptions::launchers.
struct Launcher {
  std::string program{};  ///< Without a folder. It is chosen when the `launcher` resource has this word.
  std::string kind{};     ///< Its name for `launcher_kind`, if that is not the program's.

  /// Throws ValueError for a step that it cannot start as asked.
  LaunchParts (*write)(const Step& step, const Placement& placement) = nullptr;

  /// If false, a single task runs without it, unless it was asked for by name.
  bool is_needed_for_one_task = true;

  /// Whether it takes a count that it is not given from the job's directives.
  bool inherits_counts = false;

  /// Whether it puts the same number of tasks on every node but the last, so that the job must ask for that.
  bool fills_nodes = false;

  [[nodiscard]] const std::string& name() const { return kind.empty() ? program : kind; }
};

}  // namespace jobmeta::inline v0_2
