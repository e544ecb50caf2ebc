#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/document.hpp"

namespace jobmeta::inline v0_2::detail {

inline std::optional<Document::Node> repeated_key_by_hashing(Document::Node map) {
  NameIndex seen;
  for (const Document::Node child : map) {
    if (!seen.add(child.key())) return child;
  }
  return std::nullopt;
}

/// The first value of `map` whose key an earlier one has too. A group file is mostly maps of a few keys, and
/// comparing those in pairs is a good part of why it loads fast.
inline std::optional<Document::Node> repeated_key(Document::Node map) {
  std::array<std::string_view, 6> seen;
  std::size_t count = 0;
  for (const Document::Node child : map) {
    if (count == seen.size()) return repeated_key_by_hashing(map);
    const std::string_view key = child.key();
    for (std::size_t i = 0; i < count; ++i) {
      if (seen[i] == key) return child;
    }
    seen[count++] = key;
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2::detail
