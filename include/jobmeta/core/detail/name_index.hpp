#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// A hash table of the numbers 0, 1, 2... whose keys lie elsewhere. Unlike std::unordered_map it allocates
/// nothing for each entry, which would be a third of the time to load a large group.
class HashSlots {
 public:
  std::size_t size() const { return size_; }

  void reserve(std::size_t count) {
    if (count * 2 <= slots_.size()) return;
    std::size_t capacity = 16;
    while (capacity < count * 2) capacity *= 2;
    std::vector<std::uint64_t> old(capacity);
    old.swap(slots_);
    for (const std::uint64_t slot : old) {
      if (slot != 0) slots_[probe(slot >> 32, [](std::size_t) { return false; })] = slot;
    }
  }

  /// The number with this hash for which `matches` holds; npos if there is none.
  template <class Matches>
  std::size_t find(std::size_t hash, const Matches& matches) const {
    return slots_.empty() ? npos : number_in(slots_[probe(hash, matches)]);
  }

  /// The same, but if there is none, the next number is added and returned.
  template <class Matches>
  std::size_t find_or_add(std::size_t hash, const Matches& matches) {
    reserve(size_ + 1);
    std::uint64_t& slot = slots_[probe(hash, matches)];
    if (slot == 0) slot = std::uint64_t{hash} << 32 | ++size_;
    return number_in(slot);
  }

 private:
  // A slot holds 32 bits of the hash above the number plus one; 0 is free.
  static std::size_t number_in(std::uint64_t slot) {
    return std::size_t{static_cast<std::uint32_t>(slot)} - 1;
  }

  template <class Matches>
  std::size_t probe(std::uint64_t hash, const Matches& matches) const {
    const auto tag = static_cast<std::uint32_t>(hash);
    for (std::size_t i = tag;; ++i) {
      i &= slots_.size() - 1;
      if (slots_[i] == 0 || (slots_[i] >> 32 == tag && matches(number_in(slots_[i])))) return i;
    }
  }

  std::vector<std::uint64_t> slots_;
  std::size_t size_ = 0;
};

/// Numbers names in the order of their first mention. The names must outlive it.
class NameIndex {
 public:
  const std::vector<std::string_view>& names() const { return names_; }

  void reserve(std::size_t count) {
    slots_.reserve(count);
    names_.reserve(count);
  }

  /// npos if `name` has no number.
  std::size_t find(std::string_view name) const { return slots_.find(hash(name), Matches{names_, name}); }

  /// The number of `name`, which is added if it is new.
  std::size_t number(std::string_view name) {
    const std::size_t found = slots_.find_or_add(hash(name), Matches{names_, name});
    if (found == names_.size()) names_.push_back(name);
    return found;
  }

  /// Whether `name` was new.
  bool add(std::string_view name) {
    const std::size_t next = names_.size();
    return number(name) == next;
  }

 private:
  struct Matches {
    const std::vector<std::string_view>& names;
    std::string_view name;

    bool operator()(std::size_t number) const { return names[number] == name; }
  };

  static std::size_t hash(std::string_view name) { return std::hash<std::string_view>()(name); }

  HashSlots slots_;
  std::vector<std::string_view> names_;
};

}  // namespace jobmeta::inline v0_2::detail
