#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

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
