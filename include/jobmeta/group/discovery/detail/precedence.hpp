#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/discovery/detail/findings.hpp"
#include "jobmeta/group/discovery/detail/nesting.hpp"
#include "jobmeta/group/discovery/detail/staleness.hpp"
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

/// What `ask()` returns, or nothing if the source is there but cannot be read.
template <class Ask>
auto unless_unreadable(const Ask& ask) -> decltype(ask()) {
  try {
    return ask();
  } catch (const NoAnswerError&) {
    return std::nullopt;
  }
}

/// The launch of `source`, unless it is absent or stale. Throws InputError if it contradicts itself.
inline std::optional<GroupFacts> fresh_launch(const Source& source, const std::vector<Source>& sources,
                                              const EnvironmentReader& in) {
  std::optional<GroupFacts> found = ask_for_launch(source, in);
  if (!found || has_stale_job(source, sources, in)) return std::nullopt;
  // A task may set hearsay and then become the program, so that having it from the start shows nothing.
  if (!found->launch.is_hearsay && has_stale_launch(source, sources, in)) return std::nullopt;
  check_ranges(*found);
  return found;
}

/// The launch of the innermost source that is present. Throws InputError if another contradicts it.
inline std::optional<GroupFacts> innermost_launch(const std::vector<Source>& sources,
                                                  const EnvironmentReader& in) {
  std::optional<GroupFacts> inner;
  Precedence own{};
  for (const Source& source : sources) {
    const bool is_outer = inner && source.precedence > own;
    if (is_outer && !needs_confirming(inner->launch, own, source.precedence)) continue;
    const auto ask = [&] { return fresh_launch(source, sources, in); };
    std::optional<GroupFacts> found = inner ? unless_unreadable(ask) : ask();
    const bool runs_tasks =
        source.precedence != Precedence::platform && (found || has_any(in, source.job_variables));
    if (is_outer && inner->launch.may_be_for_tasks && runs_tasks) inner.reset();
    if (!found) continue;
    const bool takes_over = inner && is_outer && own == Precedence::settings &&
                            gives_way(inner->launch, found->launch, source.precedence);
    if (takes_over) adopt_settings(*found, inner->launch);
    if (!inner || takes_over) {
      inner = std::move(found);
      own = source.precedence;
      continue;
    }
    if (found->launch.is_hearsay || source.precedence == Precedence::settings) continue;
    const bool fits = launches_agree(inner->launch, found->launch) ||
                      (is_outer && can_nest(inner->launch, own, found->launch, source.precedence));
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
    if (!found || (inner && found->hosts().empty()) || has_stale_job(source, sources, in)) continue;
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
