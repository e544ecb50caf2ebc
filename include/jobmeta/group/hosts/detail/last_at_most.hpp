#pragma once

#include "jobmeta/core/language.hpp"

#include <algorithm>
#include <cstddef>

namespace jobmeta::inline v0_2::detail {

/// The last of `items` whose `key` is at most `value`. The keys must ascend from at most `value`.
template <class Items, class Item, class Key>
const Item& last_at_most(const Items& items, Key Item::*key, std::size_t value) {
  const auto is_before = [&](std::size_t bound, const Item& item) {
    return bound < static_cast<std::size_t>(item.*key);
  };
  return *(std::upper_bound(items.begin(), items.end(), value, is_before) - 1);
}

}  // namespace jobmeta::inline v0_2::detail
