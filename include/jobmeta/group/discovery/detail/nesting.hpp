#pragma once

#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/facts.hpp"

// Whether two launches that one process is told of can both be true.
namespace jobmeta::inline v0_2::detail {

inline bool launches_agree(const LaunchFacts& one, const LaunchFacts& other) {
  const auto agree = [](const Fact<int>& a, const Fact<int>& b) { return !a || !b || a.value == b.value; };
  return agree(one.rank, other.rank) && agree(one.size, other.size);
}

/// Whether the ranks of `inner` come in equal runs, and this one is in the run of its rank of `outer`.
inline bool splits_evenly(const LaunchFacts& inner, const LaunchFacts& outer) {
  if (!inner.rank || !inner.size || !outer.rank) return false;
  const int rank = *inner.rank.value;
  const int size = *inner.size.value;
  const int outer_rank = *outer.rank.value;
  int each = size;
  if (outer.size) {
    if (size % *outer.size.value != 0) return false;
    each = size / *outer.size.value;
  } else if (outer_rank > 0) {
    // Some launchers tell no size. The first rank of this run then shows how long the runs are.
    each = (rank - inner.local_rank.value.value_or(rank)) / outer_rank;
    if (each < 1 || size % each != 0) return false;
  }
  return outer_rank == rank / each && inner.local_rank.value.value_or(rank % each) == rank % each;
}

/// Whether `inner` can be a launch inside a rank of `outer`, where its variables alone do not show that.
inline bool can_nest(const LaunchFacts& inner, Precedence own, const LaunchFacts& outer, Precedence around) {
  if (outer.size.value == 1) return true;
  if (own == Precedence::settings) return !inner.rank || splits_evenly(inner, outer);
  // A framework's launcher that is really around an mpirun is the smaller of the two.
  if (!inner.is_hearsay) return inner.size.value >= outer.size.value;
  // A launcher may have handed on its script's RANK, but nothing runs before a platform.
  return (inner.local_rank || around == Precedence::platform) && splits_evenly(inner, outer);
}

/// Whether `settings` yield to an outer `launch`. They do unless they tell of more processes, since a
/// launcher hands on whatever was set before it. Nothing runs before a platform, so there they must agree.
inline bool gives_way(const LaunchFacts& settings, const LaunchFacts& launch, Precedence outer) {
  const bool is_larger = launch.size && settings.size.value > launch.size.value;
  const bool is_child = settings.local_rank.value > 0 && launch.local_rank &&
                        settings.local_rank.value != launch.local_rank.value;
  const bool is_clearer = settings.rank && (launch.is_hearsay || !launch.rank);
  if (is_larger || is_child || is_clearer) return false;
  return outer != Precedence::platform || launches_agree(settings, launch);
}

/// Settings that repeat a launch's numbers still choose its master, unless a file describes the whole group.
inline void adopt_settings(GroupFacts& found, const LaunchFacts& settings) {
  LaunchFacts& launch = found.launch;
  if (found.roster || !settings.rank || !launches_agree(settings, launch)) return;
  if (!launch.size) launch.size = settings.size;
  if (settings.master_address) launch.master_address = settings.master_address;
  if (settings.master_port) launch.master_port = settings.master_port;
  launch.given.insert(launch.given.end(), settings.given.begin(), settings.given.end());
}

/// Whether an inner launch has to be compared with an outer source before it is believed.
inline bool needs_confirming(const LaunchFacts& inner, Precedence own, Precedence outer) {
  const bool can_nest_either_way = own == Precedence::framework && outer == Precedence::mpi;
  return inner.is_hearsay || own == Precedence::settings || can_nest_either_way;
}

}  // namespace jobmeta::inline v0_2::detail
