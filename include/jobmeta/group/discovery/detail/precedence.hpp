#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/discovery/detail/findings.hpp"
#include "jobmeta/group/discovery/detail/processes.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"

// Which source to believe. Every list of sources here runs from the innermost to the outermost.
namespace jobmeta::inline v0_2::detail {

[[noreturn]] inline void fail_contradiction(std::string_view one, std::string_view other) {
  throw InputError(cat({"two sources contradict each other: ", one, ", but ", other,
                        "; unset the stale variables, or choose one with JOBMETA_USE_SOURCE"}));
}

inline std::string rank_claim(const GroupFacts& found) {
  const LaunchFacts& launch = found.launch;
  std::string text = found.source + " says";
  if (launch.rank)
    append(text, {" rank ", *launch.rank.value, " (", origin_of(launch.rank, found.source), ")"});
  if (launch.size)
    append(text, {" of ", *launch.size.value, " (", origin_of(launch.size, found.source), ")"});
  return text;
}

inline std::string hosts_claim(const FoundAllocation& found, std::string_view verb) {
  return cat({found.source, verb, excerpt(found.hosts().names().text()), " (",
              origin_of(found.facts.hosts, found.source), ")"});
}

inline bool launches_agree(const LaunchFacts& one, const LaunchFacts& other) {
  const auto agree = [](const Fact<int>& a, const Fact<int>& b) { return !a || !b || a.value == b.value; };
  return agree(one.rank, other.rank) && agree(one.size, other.size);
}

/// Whether `inner` can be a launch inside a rank of `outer`, where its variables alone do not show that.
inline bool can_nest(const LaunchFacts& inner, const LaunchFacts& outer) {
  if (outer.size.value == 1) return true;
  // A framework's launcher that is really around an mpirun is the smaller of the two.
  if (!inner.is_hearsay) return inner.size.value >= outer.size.value;
  // Hearsay is believed only if it splits each outer rank evenly.
  if (!inner.rank || !inner.size || !outer.size || *inner.size.value % *outer.size.value != 0) return false;
  const int each = *inner.size.value / *outer.size.value;
  return outer.rank.value == *inner.rank.value / each && inner.local_rank.value == *inner.rank.value % each;
}

/// Whether an inner launch has to be compared with an outer source before it is believed.
inline bool needs_confirming(const LaunchFacts& inner, Precedence own, Precedence outer) {
  const bool can_nest_either_way = own == Precedence::framework && outer == Precedence::mpi;
  return inner.is_hearsay || can_nest_either_way;
}

/// Whether the variables of `launcher` were there already when one of `sources` started this task, so that
/// they are those of the job's submitter.
inline bool is_stale(const Source& launcher, const std::vector<Source>& sources,
                     const EnvironmentReader& in) {
  if (launcher.fingerprint.empty()) return false;
  const bool is_inherited = std::any_of(sources.begin(), sources.end(), [&](const Source& scheduler) {
    return !scheduler.task_pid_variable.empty() &&
           was_started_with(in.environment(), in.text(scheduler.task_pid_variable), launcher.fingerprint);
  });
  return is_inherited &&
         (launcher.proxy_name.empty() || !has_ancestor(in.environment(), launcher.proxy_name));
}

/// What `ask()` returns, or nothing if the source is there but cannot be read.
template <class Ask>
auto unless_unreadable(const Ask& ask) -> decltype(ask()) {
  try {
    return ask();
  } catch (const NoAnswerError&) {
    return std::nullopt;
  }
}

/// The launch of the innermost source that is present. Throws InputError if another contradicts it.
inline std::optional<GroupFacts> innermost_launch(const std::vector<Source>& sources,
                                                  const EnvironmentReader& in) {
  std::optional<GroupFacts> inner;
  Precedence inner_precedence{};
  for (const Source& source : sources) {
    const bool is_outer = inner && source.precedence > inner_precedence;
    if (is_outer && !needs_confirming(inner->launch, inner_precedence, source.precedence)) break;
    const auto ask = [&] { return ask_for_launch(source, in); };
    std::optional<GroupFacts> found = inner ? unless_unreadable(ask) : ask();
    if (!found || (!found->launch.is_hearsay && is_stale(source, sources, in))) continue;
    check_ranges(*found);
    if (!inner) {
      inner = std::move(found);
      inner_precedence = source.precedence;
      continue;
    }
    const bool fits =
        launches_agree(inner->launch, found->launch) || (is_outer && can_nest(inner->launch, found->launch));
    if (!fits) fail_contradiction(rank_claim(*inner), rank_claim(*found));
    if (is_outer) break;
  }
  return inner;
}

/// The allocation of the innermost source that is present; among equals, of the first that lists hosts. If
/// two list different ones, a launched process can do without, but for a lone one that is an InputError.
inline std::optional<FoundAllocation> innermost_allocation(const std::vector<Source>& sources,
                                                           const EnvironmentReader& in, ProcessRole role) {
  std::optional<FoundAllocation> inner;
  Precedence inner_precedence{};
  for (const Source& source : sources) {
    if (inner && source.precedence > inner_precedence) break;
    std::optional<FoundAllocation> found =
        unless_unreadable([&] { return ask_for_allocation(source, in, role); });
    if (!found || (inner && found->hosts().empty())) continue;
    if (!inner || inner->hosts().empty()) {
      inner = std::move(found);
      inner_precedence = source.precedence;
    } else if (found->hosts().names() != inner->hosts().names()) {
      if (role == ProcessRole::launched) return std::nullopt;
      fail_contradiction(hosts_claim(*inner, " gives the hosts "), hosts_claim(*found, " gives "));
    }
  }
  return inner;
}

}  // namespace jobmeta::inline v0_2::detail
