#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/flux.hpp"
#include "jobmeta/script/dialects/local.hpp"
#include "jobmeta/script/dialects/lsf.hpp"
#include "jobmeta/script/dialects/pbspro.hpp"
#include "jobmeta/script/dialects/sge.hpp"
#include "jobmeta/script/dialects/slurm.hpp"
#include "jobmeta/script/dialects/torque.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline constexpr std::array schedulers{slurm::scheduler, pbspro::scheduler, torque::scheduler, lsf::scheduler,
                                       sge::scheduler,   flux::scheduler,   local::scheduler};

/// The scheduler whose directive `line` is, or null. #PBS gives PBS Pro, which is asked like Torque.
inline const Scheduler* scheduler_of_line(std::string_view line) {
  if (line.starts_with("#flux:")) return scheduler_of_line("# flux:");
  for (const Scheduler& scheduler : schedulers) {
    std::string_view rest = line;
    if (scheduler.name != "local" && skip(rest, scheduler.pragma) &&
        (rest.empty() || contains(" \t-", rest[0]))) {
      return &scheduler;
    }
  }
  return nullptr;
}

/// The only scheduler that `submitter` is the program of, or null.
inline const Scheduler* scheduler_of_submitter(std::string_view submitter) {
  const std::string_view program = base_name(take_until(submitter, ' '));
  const Scheduler* found = nullptr;
  for (const Scheduler& scheduler : schedulers) {
    std::string_view own = scheduler.submitter;
    if (take_until(own, ' ') != program) continue;
    if (found != nullptr) return nullptr;
    found = &scheduler;
  }
  return found;
}

}  // namespace detail

/// The names of the built-in machines.
inline std::vector<std::string> scheduler_names() {
  std::vector<std::string> names;
  for (const detail::Scheduler& scheduler : detail::schedulers) names.emplace_back(scheduler.name);
  return names;
}

}  // namespace jobmeta::inline v0_2
