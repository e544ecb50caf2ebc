#pragma once

#include <chrono>
#include <climits>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/core/environment.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/hosts/hosts.hpp"

namespace jobmeta::inline v0_2 {

/// A value that may be unknown, with the variable or file that it came from.
template <class T>
struct Fact {
  std::optional<T> value{};
  std::string from{};

  explicit operator bool() const { return value.has_value(); }
};

/// What a process is told of the launch that it belongs to. What the launcher does not tell stays empty.
struct LaunchFacts {
  Fact<int> rank{};
  Fact<int> size{};
  Fact<int> local_rank{};
  Fact<int> local_size{};
  Fact<int> node_index{};
  Fact<int> node_count{};
  Fact<std::string> host{};  ///< This process's own.
  Fact<Hosts> hosts{};  ///< Those of the launch, in the order of their node indices, with ranks as slots.

  /// How many ranks in a row each of `hosts` takes in its turn: 1 for a cyclic layout, and `in_blocks` if
  /// each is filled before the next. It gives every rank's place, unless this process's own facts speak
  /// against it.
  std::optional<int> ranks_per_turn{};
  static constexpr int in_blocks = INT_MAX;

  Fact<std::string> master_address{};
  Fact<Port> master_port{};      ///< The one on which the master listens.
  Fact<std::string> port_key{};  ///< Names the launch, alike on all its ranks. A port follows from it.

  Fact<int> cores{};          ///< Those booked for this task.
  Fact<int> restart_count{};  ///< How often the launcher itself has restarted its ranks.

  /// A framework's variables that must stay as the launcher set them, so the exports pass them on.
  std::vector<Variable> given{};

  /// Why this process cannot be numbered, though it may have peers. If there is a doubt, the rank and the
  /// size are unknown, and asking for them is an error with these words.
  std::string doubt{};

  /// Anyone may have set these variables, and nothing shows that a launcher did. They must then fit any outer
  /// launch, and never refute an inner one.
  bool is_hearsay = false;

  /// A job's script may have exported these variables for its tasks. So they count only outside every
  /// launcher and every scheduler's job.
  bool may_be_for_tasks = false;

  /// RANK and WORLD_SIZE are this launcher's own, so torch_variables() must not mark them as exported by
  /// jobmeta.
  bool sets_torch_variables = false;
};

/// What a scheduler tells of a job, beside its hosts. Group has a function for each.
struct JobDetails {
  std::optional<int> array_index{};
  std::optional<int> array_size{};
  std::optional<int> restart_count{};
  std::optional<std::chrono::sys_seconds> end_time{};
  std::optional<int> cores{};  ///< Of a process that no launcher started, such as the batch script.
};

/// What a scheduler set aside for the job. A launch may use all of it, part of it, or none.
struct Allocation {
  std::string source{};  ///< Such as "slurm" or "pbs".
  std::optional<std::string> job_id{};
  Hosts hosts{};  ///< Empty if this process cannot see them.
  std::optional<int> slots{};
};

/// Where a fact came from, such as {"rank", "SLURM_PROCID"}.
struct Origin {
  std::string fact;
  std::string from;

  bool operator==(const Origin&) const = default;
};

}  // namespace jobmeta::inline v0_2
