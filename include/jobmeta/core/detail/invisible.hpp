#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"

namespace jobmeta::inline v0_2::detail {

/// Characters that cannot be seen, from `first` to `last` in UTF-8. They come with text that was pasted from
/// a web page or a document.
struct InvisibleRange {
  std::string_view first;
  std::string_view last;
  bool is_space;
};

inline constexpr std::array<InvisibleRange, 10> invisible_ranges{{
    {"\xC2\x80", "\xC2\x9F", false},          // Control characters.
    {"\xC2\xA0", "\xC2\xA0", true},           // The non-breaking space.
    {"\xC2\xAD", "\xC2\xAD", false},          // The soft hyphen.
    {"\xE2\x80\x80", "\xE2\x80\x8A", true},   // Spaces of fixed widths.
    {"\xE2\x80\x8B", "\xE2\x80\x8F", false},  // The zero-width space, joiners and marks of direction.
    {"\xE2\x80\xA8", "\xE2\x80\xA9", false},  // The line and paragraph separators.
    {"\xE2\x80\xAF", "\xE2\x80\xAF", true},   // The narrow non-breaking space.
    {"\xE2\x81\x9F", "\xE2\x81\xA4", false},  // The word joiner and its neighbours.
    {"\xE3\x80\x80", "\xE3\x80\x80", true},   // The ideographic space.
    {byte_order_mark, byte_order_mark, false},
}};

/// The range of the character that starts `text`, if it is invisible.
constexpr const InvisibleRange* invisible_at(std::string_view text) {
  if (text.empty() || is_ascii(text.front())) return nullptr;
  const std::string_view character = text.substr(0, character_size(text));
  for (const InvisibleRange& range : invisible_ranges) {
    if (character >= range.first && character <= range.last) return &range;
  }
  return nullptr;
}

/// `text` with plain spaces in place of Unicode's others, byte for byte.
inline std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const InvisibleRange* range = is_ascii(text[i]) ? nullptr : invisible_at(text.substr(i));
    if (range != nullptr && range->is_space) plain.replace(i, range->first.size(), range->first.size(), ' ');
  }
  return plain;
}

}  // namespace jobmeta::inline v0_2::detail
