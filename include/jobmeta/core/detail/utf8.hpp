#pragma once

#include "jobmeta/core/language.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace jobmeta::inline v0_2::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether `c` is a later byte of a character.
constexpr bool continues_character(char c) { return (c & 0xc0) == 0x80; }

/// The longest start of `text` that has at most `bytes` and cuts no character in two.
constexpr std::string_view whole_characters(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continues_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

/// The bytes of the character that starts `text`, which must not be empty; 0 if it is not UTF-8.
constexpr std::size_t character_size(std::string_view text) {
  struct Form {
    unsigned char first_from, first_to, second_from, second_to;
    std::size_t size;
  };
  // The bounds on the second byte rule out overlong forms, surrogates and whatever lies past U+10FFFF.
  constexpr std::array<Form, 8> forms{{{0xc2, 0xdf, 0x80, 0xbf, 2},
                                       {0xe0, 0xe0, 0xa0, 0xbf, 3},
                                       {0xe1, 0xec, 0x80, 0xbf, 3},
                                       {0xed, 0xed, 0x80, 0x9f, 3},
                                       {0xee, 0xef, 0x80, 0xbf, 3},
                                       {0xf0, 0xf0, 0x90, 0xbf, 4},
                                       {0xf1, 0xf3, 0x80, 0xbf, 4},
                                       {0xf4, 0xf4, 0x80, 0x8f, 4}}};
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return 1;
  for (const Form& form : forms) {
    if (first < form.first_from || first > form.first_to || text.size() < form.size) continue;
    const auto second = static_cast<unsigned char>(text[1]);
    const std::string_view others = text.substr(2, form.size - 2);
    const bool is_valid = second >= form.second_from && second <= form.second_to &&
                          std::all_of(others.begin(), others.end(), continues_character);
    return is_valid ? form.size : 0;
  }
  return 0;
}

/// How many bytes at the start of `text` are UTF-8.
constexpr std::size_t utf8_prefix_size(std::string_view text) {
  std::size_t valid = 0;
  while (valid < text.size()) {
    const std::size_t size =
        static_cast<unsigned char>(text[valid]) < 0x80 ? 1 : character_size(text.substr(valid));
    if (size == 0) break;
    valid += size;
  }
  return valid;
}

constexpr bool is_utf8(std::string_view text) { return utf8_prefix_size(text) == text.size(); }

}  // namespace jobmeta::inline v0_2::detail
