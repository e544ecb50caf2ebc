#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jobmeta/group/hosts/counts.hpp"
#include "jobmeta/group/hosts/hosts.hpp"

namespace jobmeta::inline v0_2::detail {

/// The place of every rank in a launch.
class Layout {
 public:
  /// Each rank's place, spelled out.
  explicit Layout(std::vector<Place> places) : places_(std::move(places)) {}

  /// Slurm's rule: in rounds, each host that is not yet full takes the next `plane` ranks.
  /// A plane of 1 is the cyclic layout; one of INT_MAX, the block layout.
  Layout(Counts counts, int plane) : counts_(std::move(counts)), plane_(plane) {
    for (const Counts::Run& run : counts_.runs()) most_ = run.count > most_ ? run.count : most_;
    // place() walks the runs, which would make a visit to every rank quadratic in a very uneven launch.
    constexpr std::size_t most_runs_walked = 64;
    const bool fits = static_cast<std::size_t>(counts_.total()) <= limits::hosts;
    if (plane_ < most_ && counts_.runs().size() > most_runs_walked && fits) spell_out();
  }

  /// `rank` must lie in the launch.
  Place place(int rank) const {
    if (!places_.empty()) return places_[static_cast<std::size_t>(rank)];
    const auto& runs = counts_.runs();
    if (plane_ >= most_) {
      const Counts::Run& run = runs[last_at_most(runs, 0, runs.size(), &Counts::Run::total_before,
                                                 static_cast<std::size_t>(rank))];
      return {run.hosts_before + (rank - run.total_before) / run.count,
              (rank - run.total_before) % run.count};
    }
    int round = 0;
    for (int end = (most_ - 1) / plane_ + 1; end - round > 1;) {
      const int middle = round + (end - round) / 2;
      (dealt(middle * plane_) <= rank ? round : end) = middle;
    }
    const int level = round * plane_;
    int offset = rank - dealt(level);
    for (const Counts::Run& run : runs) {
      const int share = share_of(run.count, level);
      if (share > 0 && offset < share * run.repeat) {
        return {run.hosts_before + offset / share, level + offset % share};
      }
      offset -= share * run.repeat;
    }
    throw ValueError(cat({"no rank ", rank, " among ", counts_.total()}));
  }

 private:
  // What a host of `count` takes in the round that starts when the hosts have up to `level` each.
  int share_of(int count, int level) const {
    return count <= level ? 0 : count - level < plane_ ? count - level : plane_;
  }

  // The ranks given out before that round.
  int dealt(int level) const {
    int total = 0;
    for (const Counts::Run& run : counts_.runs()) {
      total += (run.count < level ? run.count : level) * run.repeat;
    }
    return total;
  }

  void spell_out() {
    std::vector<int> open;
    for (std::size_t host = 0; host < counts_.size(); ++host) open.push_back(static_cast<int>(host));
    for (int level = 0; !open.empty(); level += plane_) {
      std::vector<int> still_open;
      for (const int host : open) {
        const int count = counts_[static_cast<std::size_t>(host)];
        for (int i = 0; i < share_of(count, level); ++i) places_.push_back({host, level + i});
        if (count - level > plane_) still_open.push_back(host);
      }
      open.swap(still_open);
    }
  }

  std::vector<Place> places_;
  Counts counts_;
  int plane_ = 1;
  int most_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
