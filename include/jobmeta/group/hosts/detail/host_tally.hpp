#pragma once

#include <climits>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/hosts/detail/layout.hpp"
#include "jobmeta/group/hosts/hosts.hpp"

namespace jobmeta::inline v0_2::detail {

/// Adds up slots by host, in the order of first mention. The names must outlive it.
class HostTally {
 public:
  void reserve(std::size_t hosts) { index_.reserve(hosts); }

  /// Returns the place of the first of these slots.
  RankPlace add(std::string_view name, int slots = 1) {
    const std::size_t host = index_.number(name);
    if (host == slots_.size()) slots_.push_back(0);
    const int before = slots_[host];
    if (slots > INT_MAX - before)
      throw InputError(cat({excerpt(name), " has more than ", INT_MAX, " slots"}));
    slots_[host] += slots;
    return {static_cast<int>(host), before};
  }

  /// Throws InputError for a name that is not a host's.
  Hosts hosts() const {
    Counts counts;
    for (const int count : slots_) counts.add(count);
    return {Hostlist::of(index_.names()), std::move(counts)};
  }

 private:
  NameIndex index_;
  std::vector<int> slots_;
};

inline Hosts single_host(std::string_view name, int slots) {
  HostTally tally;
  tally.add(name, slots);
  return tally.hosts();
}

}  // namespace jobmeta::inline v0_2::detail
