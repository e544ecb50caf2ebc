#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/hosts/counts.hpp"
#include "jobmeta/group/hosts/detail/last_at_most.hpp"

namespace jobmeta::inline v0_2::detail {

/// Where a rank runs.
struct RankPlace {
  int node_index;
  int local_rank;

  bool operator==(const RankPlace&) const = default;
};

/// The place of every rank in a launch.
class Layout {
 public:
  /// Each rank's place, spelled out.
  explicit Layout(std::vector<RankPlace> places) : places_(std::move(places)) {}

  /// Slurm's rule: in rounds, each host that is not yet full takes the next `plane` ranks.
  /// A plane of 1 is the cyclic layout; one of INT_MAX, the block layout.
  Layout(Counts counts, int plane) : counts_(std::move(counts)), plane_(plane) {
    for (const Counts::Run& run : counts_.runs()) largest_ = std::max(largest_, run.count);
    // place_in_rounds() walks the runs, which would make a visit to every rank quadratic in a very uneven
    // launch.
    constexpr std::size_t most_runs_walked = 64;
    const bool fits = static_cast<std::size_t>(counts_.total()) <= limits::hosts;
    if (!has_one_round() && counts_.runs().size() > most_runs_walked && fits) spell_out();
  }

  /// `rank` must lie in the launch.
  RankPlace place(int rank) const {
    if (counts_.runs().empty() || !places_.empty()) return places_[static_cast<std::size_t>(rank)];
    return has_one_round() ? place_in_blocks(rank) : place_in_rounds(rank);
  }

 private:
  // Below, a round's level is the number of ranks that each host has before it, unless the host is full.

  bool has_one_round() const { return plane_ >= largest_; }

  // What a host of `count` takes in the round of `level`.
  int share_of(int count, int level) const { return std::clamp(count - level, 0, plane_); }

  int ranks_before(int level) const {
    int total = 0;
    for (const Counts::Run& run : counts_.runs()) total += std::min(run.count, level) * run.repeat;
    return total;
  }

  // The level of the round that gives out `rank`, by bisection.
  int level_of(int rank) const {
    int first = 0;
    int end = (largest_ - 1) / plane_ + 1;
    while (end - first > 1) {
      const int middle = std::midpoint(first, end);
      if (ranks_before(middle * plane_) <= rank) {
        first = middle;
      } else {
        end = middle;
      }
    }
    return first * plane_;
  }

  RankPlace place_in_blocks(int rank) const {
    const Counts::Run& run =
        last_at_most(counts_.runs(), &Counts::Run::total_before, static_cast<std::size_t>(rank));
    const int offset = rank - run.total_before;
    return {run.hosts_before + offset / run.count, offset % run.count};
  }

  RankPlace place_in_rounds(int rank) const {
    const int level = level_of(rank);
    int offset = rank - ranks_before(level);
    for (const Counts::Run& run : counts_.runs()) {
      const int share = share_of(run.count, level);
      if (share > 0 && offset < share * run.repeat)
        return {run.hosts_before + offset / share, level + offset % share};
      offset -= share * run.repeat;
    }
    throw ValueError(cat({"no rank ", rank, " among ", counts_.total()}));
  }

  void spell_out() {
    const auto count_of = [&](int host) { return counts_[static_cast<std::size_t>(host)]; };
    std::vector<int> open(counts_.size());
    std::iota(open.begin(), open.end(), 0);
    for (int level = 0; !open.empty(); level += plane_) {
      for (const int host : open) {
        const int share = share_of(count_of(host), level);
        for (int i = 0; i < share; ++i) places_.push_back({host, level + i});
      }
      std::erase_if(open, [&](int host) { return count_of(host) - level <= plane_; });
    }
  }

  std::vector<RankPlace> places_;
  Counts counts_;
  int plane_ = 1;
  int largest_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
