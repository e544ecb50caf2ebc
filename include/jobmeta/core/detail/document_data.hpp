#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2 {

/// What a value in a Document is. A `literal` is a number or boolean that JSON writes without quotes; schemas
/// read it like `text`.
enum class DocumentKind : std::uint8_t { null, text, literal, list, map };

namespace detail {

/// Whether JSON takes `text` without quotes, as a number or a boolean.
inline bool is_json_literal(std::string_view text) {
  if (text == "true" || text == "false") return true;
  skip(text, "-");
  const std::string_view whole = take_while(text, decimal_digits);
  if (whole.empty() || (whole.size() > 1 && whole.front() == '0')) return false;
  if (skip(text, ".") && take_while(text, decimal_digits).empty()) return false;
  if (!skip(text, "e") && !skip(text, "E")) return text.empty();
  if (!skip(text, "+")) skip(text, "-");
  return is_digits(text);
}

/// How a YAML file wrote a value, where that matters.
enum class Spelling : std::uint8_t {
  ordinary,
  unquoted,       // Text, such as `yes` or a date, to which other readers may give a type.
  blank,          // A null that was written as nothing.
  commented_out,  // The same, with a comment where the value would be.
  merged,         // The value of a merge key, whose entries have been copied into its map.
};

/// One value. The items of a list or map follow it.
struct DocumentEntry {
  std::uint32_t key_offset = 0;
  std::uint32_t text_offset = 0;
  std::uint32_t extent = 0;  // A scalar's bytes, or the number of entries inside a list or map.
  std::uint16_t key_size = 0;
  DocumentKind kind = DocumentKind::null;
  Spelling spelling = Spelling::ordinary;

  bool is_container() const { return kind == DocumentKind::list || kind == DocumentKind::map; }
};

/// The values of a Document, in one array in file order.
struct DocumentData {
  std::string origin;
  std::string source;  // The file, if its parser gives views of it.
  std::string copies;  // All other keys and scalars.
  std::vector<DocumentEntry> entries;
  std::vector<std::uint32_t> lines;  // Of the entries, if the parser gives them; 0 is unknown.

  /// Offsets run through `source` and on into `copies`.
  std::string_view view(std::size_t offset, std::size_t size) const {
    return {offset < source.size() ? source.data() + offset : copies.data() + (offset - source.size()), size};
  }

  /// The index that follows the value at `index` and all inside it.
  std::size_t past(std::size_t index) const {
    return index + 1 + (entries[index].is_container() ? entries[index].extent : 0);
  }
};

}  // namespace detail
}  // namespace jobmeta::inline v0_2
