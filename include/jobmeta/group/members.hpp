#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/detail/indexed_iterator.hpp"
#include "jobmeta/group/member.hpp"

namespace jobmeta::inline v0_2 {

/// The members of a Group, each made when it is read. It keeps the group alive.
class Members {
 public:
  using Iterator = detail::IndexedIterator<Members, Member>;

  Members() = default;

  [[nodiscard]] std::size_t size() const { return facts_ ? size_ : 0; }
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {Members(), size()}; }

  /// Throws ValueError past the end.
  [[nodiscard]] Member operator[](std::size_t position) const {
    if (position >= size()) throw ValueError(detail::cat({"no member ", position, " among ", size()}));
    return facts_->member(position);
  }

 private:
  friend class Group;
  Members(std::shared_ptr<const detail::GroupFacts> facts, std::size_t count)
      : facts_(std::move(facts)), size_(count) {}

  std::shared_ptr<const detail::GroupFacts> facts_;
  std::size_t size_ = 0;
};

}  // namespace jobmeta::inline v0_2
