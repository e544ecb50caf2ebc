#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// A hash table of the numbers 0, 1, 2... whose keys lie elsewhere. Unlike std::unordered_map it allocates
/// nothing for each entry, which would be a third of the time to load a large group.
class HashSlots {
 public:
  HashSlots() = default;
  HashSlots(const HashSlots&) = default;
  HashSlots& operator=(const HashSlots&) = default;
  HashSlots(HashSlots&& other) noexcept { *this = std::move(other); }
  HashSlots& operator=(HashSlots&& other) noexcept {
    slots_ = std::exchange(other.slots_, {});
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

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

/// Numbers names in the order of their first mention. The names must outlive it. It is an open-addressed hash
/// table: std::unordered_map allocates for each name, which would be a third of the time to load a large
/// group.
class NameIndex {
 public:
  const std::vector<std::string_view>& names() const { return names_; }

  void reserve(std::size_t count) {
    constexpr std::size_t fewest_slots = 16;
    if (2 * count <= slots_.size()) return;
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::bit_ceil(std::max(2 * count, fewest_slots))));
    for (const Slot slot : old) {
      if (!slot.is_free()) slots_[slot_for(names_[slot.number], slot.hash)] = slot;
    }
    names_.reserve(slots_.size() / 2);
  }

  /// npos if `name` has no number.
  std::size_t find(std::string_view name) const {
    if (slots_.empty()) return npos;
    const Slot slot = slots_[slot_for(name, hash_of(name))];
    return slot.is_free() ? npos : slot.number;
  }

  /// The number of `name`, which is added if it is new.
  std::size_t number(std::string_view name) {
    reserve(names_.size() + 1);
    const std::uint32_t hash = hash_of(name);
    Slot& slot = slots_[slot_for(name, hash)];
    if (slot.is_free()) {
      slot = {hash, static_cast<std::uint32_t>(names_.size())};
      names_.push_back(name);
    }
    return slot.number;
  }

  /// Whether `name` was new.
  bool add(std::string_view name) {
    const std::size_t next = names_.size();
    return number(name) == next;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = UINT32_MAX;

    bool is_free() const { return number == UINT32_MAX; }
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  }

  // The slot that holds `name`, or else the free one where it belongs.
  std::size_t slot_for(std::string_view name, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t i = hash & mask;
    while (!slots_[i].is_free() && (slots_[i].hash != hash || names_[slots_[i].number] != name))
      i = (i + 1) & mask;
    return i;
  }

  std::vector<std::string_view> names_;
  std::vector<Slot> slots_;  // Their number is a power of two, and at most half are taken.
};

}  // namespace jobmeta::inline v0_2::detail
