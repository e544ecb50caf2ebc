#pragma once

#include "jobmeta/core/language.hpp"

#include <cstddef>
#include <iterator>
#include <utility>

namespace jobmeta::inline v0_2::detail {

/// Iterates over a sequence that makes each item when asked. It shares the sequence, so it cannot dangle.
template <class Sequence, class Item>
class IndexedIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using iterator_concept = std::forward_iterator_tag;
  using value_type = Item;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Item;

  IndexedIterator() = default;
  IndexedIterator(Sequence sequence, std::size_t index) : sequence_(std::move(sequence)), index_(index) {}

  Item operator*() const { return sequence_[index_]; }
  IndexedIterator& operator++() {
    ++index_;
    return *this;
  }
  IndexedIterator operator++(int) { return {sequence_, index_++}; }
  bool operator==(const IndexedIterator& other) const { return index_ == other.index_; }

 private:
  Sequence sequence_;
  std::size_t index_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
