#pragma once

#include <climits>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/group/detail/indexed_iterator.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/hosts/counts.hpp"
#include "jobmeta/group/hosts/hostlist.hpp"

namespace jobmeta::inline v0_2 {

/// A host, and how many ranks it runs or may run.
struct Host {
  std::string name;
  std::optional<int> slots;

  bool operator==(const Host&) const = default;
};

/// Hosts in their source's order, with slots where it gives them. Immutable and cheap to copy.
class Hosts {
 public:
  Hosts() = default;
  explicit Hosts(Hostlist names) : names_(std::move(names)) {}

  /// Throws InputError unless there is one count for each name.
  Hosts(Hostlist names, Counts slots)
      : names_(std::move(names)), slots_(std::make_shared<const Counts>(std::move(slots))) {
    if (slots_->size() != size()) {
      throw InputError(detail::cat({size(), " hosts do not match ", slots_->size(), " slot counts"}));
    }
  }

  std::size_t size() const { return names_.size(); }
  bool empty() const { return names_.empty(); }
  Hostlist names() const { return names_; }
  std::optional<int> total_slots() const {
    return slots_ ? std::optional<int>(slots_->total()) : std::nullopt;
  }

  std::optional<Counts> counts() const { return slots_ ? std::optional<Counts>(*slots_) : std::nullopt; }

  /// The slots of host `index`, without making its name.
  std::optional<int> slots(std::size_t index) const {
    return slots_ ? std::optional<int>((*slots_)[index]) : std::nullopt;
  }

  /// Takes logarithmic time. Throws ValueError past the end.
  Host operator[](std::size_t index) const { return {names_[index], slots(index)}; }

  auto begin() const { return detail::IndexedIterator<Hosts, Host>(*this, 0); }
  auto end() const { return detail::IndexedIterator<Hosts, Host>({}, size()); }

  /// The index of the host called `name`, or else of the only one with the same first label: schedulers and
  /// hosts often use different domains. Throws NoAnswerError if several have that label.
  std::optional<std::size_t> find(std::string_view name) const {
    if (const auto exact = names_.find(name); exact || is_ip_address(name)) return exact;
    const auto first_label = [](std::string_view host) { return detail::take_until(host, '.'); };
    std::optional<std::size_t> found;
    std::size_t index = 0;
    for (const std::string& host : names_) {
      if (detail::equal_ignoring_case(first_label(host), first_label(name))) {
        if (found) {
          throw NoAnswerError(detail::cat(
              {"the host name ", excerpt(name), " is ambiguous: it fits ", names_[*found], " and ", host}));
        }
        found = index;
      }
      ++index;
    }
    return found;
  }

 private:
  Hostlist names_;
  std::shared_ptr<const Counts> slots_;
};

namespace detail {

/// Where a rank runs.
struct Place {
  int node_index;
  int local_rank;

  bool operator==(const Place&) const = default;
};

/// Adds up slots by host, in the order of first mention. The names must outlive it.
class HostTally {
 public:
  void reserve(std::size_t hosts) { index_.reserve(hosts); }

  /// Returns the place of the first of these slots.
  Place add(std::string_view name, int slots = 1) {
    const std::size_t host = index_.number(name);
    if (host == slots_.size()) slots_.push_back(0);
    int& count = slots_[host];
    if (slots > INT_MAX - count) throw InputError(cat({excerpt(name), " has more than ", INT_MAX, " slots"}));
    count += slots;
    return {static_cast<int>(host), count - slots};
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

}  // namespace detail
}  // namespace jobmeta::inline v0_2
