#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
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
  using Iterator = detail::IndexedIterator<Hosts, Host>;

  Hosts() = default;
  explicit Hosts(Hostlist names) : names_(std::move(names)) {}

  /// Throws InputError unless there is one count for each name.
  Hosts(Hostlist names, Counts slots)
      : names_(std::move(names)), slots_(std::make_shared<const Counts>(std::move(slots))) {
    if (slots_->size() != size()) {
      throw InputError(detail::cat({size(), " hosts do not match ", slots_->size(), " slot counts"}));
    }
  }

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] Hostlist names() const { return names_; }
  [[nodiscard]] std::optional<int> total_slots() const {
    return slots_ ? std::optional<int>(slots_->total()) : std::nullopt;
  }

  [[nodiscard]] std::optional<Counts> counts() const {
    return slots_ ? std::optional<Counts>(*slots_) : std::nullopt;
  }

  /// The slots of host `index`, without making its name.
  [[nodiscard]] std::optional<int> slots(std::size_t index) const {
    return slots_ ? std::optional<int>((*slots_)[index]) : std::nullopt;
  }

  /// Takes logarithmic time. Throws ValueError past the end.
  [[nodiscard]] Host operator[](std::size_t index) const { return {names_[index], slots(index)}; }

  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {Hosts(), size()}; }

  /// The index of the host called `name`, or else of the only one with the same first label: schedulers and
  /// hosts often use different domains. Throws NoAnswerError if several have that label.
  [[nodiscard]] std::optional<std::size_t> find(TextView name) const {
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

}  // namespace jobmeta::inline v0_2
