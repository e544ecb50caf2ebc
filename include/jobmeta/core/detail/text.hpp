#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/concepts.hpp"

// ASCII text helpers. None of them depends on the locale.
namespace jobmeta::inline v0_2::detail {

inline constexpr std::size_t npos = std::string_view::npos;
inline constexpr std::string_view blanks = " \t\r\n";
inline constexpr std::string_view decimal_digits = "0123456789";

/// An argument of cat(): a view of text, or an integer in decimal.
class Piece {
 public:
  Piece(std::string_view text) : borrowed_(text.data()), size_(text.size()) {}
  Piece(const std::string& text) : Piece(std::string_view(text)) {}
  Piece(const char* text) : Piece(std::string_view(text)) {}
  template <Integer T>
  Piece(T number) {
    const char* end = std::to_chars(digits_.data(), digits_.data() + digits_.size(), number).ptr;
    size_ = static_cast<std::size_t>(end - digits_.data());
  }

  std::string_view view() const { return {borrowed_ != nullptr ? borrowed_ : digits_.data(), size_}; }

 private:
  const char* borrowed_ = nullptr;
  std::size_t size_ = 0;
  std::array<char, 20> digits_{};
};

inline void append(std::string& out, std::initializer_list<Piece> pieces) {
  for (const Piece& piece : pieces) out += piece.view();
}

inline std::string cat(std::initializer_list<Piece> pieces) {
  std::size_t size = 0;
  for (const Piece& piece : pieces) size += piece.view().size();
  std::string out;
  out.reserve(size);
  append(out, pieces);
  return out;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Appends `number` with leading zeros up to `width` digits.
inline void append_padded(std::string& out, const Piece& number, std::size_t width) {
  const std::string_view digits = number.view();
  if (digits.size() < width) out.append(width - digits.size(), '0');
  out += digits;
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr bool contains(std::string_view text, char c) { return text.find(c) != npos; }
constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != npos; }
constexpr bool contains_any(std::string_view text, std::string_view set) {
  return text.find_first_of(set) != npos;
}

/// Whether `text` is one or more decimal digits.
constexpr bool is_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// Whether every byte is an ASCII letter, a digit or one of `others`.
constexpr bool is_alphanumeric_or(std::string_view text, std::string_view others) {
  return std::all_of(text.begin(), text.end(),
                     [&](char c) { return is_letter(c) || is_digit(c) || contains(others, c); });
}

constexpr bool has_control(std::string_view text) {
  return std::any_of(text.begin(), text.end(), is_control);
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_lower(x) == to_lower(y); });
}

inline std::string lowered(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = to_lower(c);
  return out;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the text before the first `separator`, which is dropped too.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(end == npos ? text.size() : end + 1);
  return head;
}

/// Removes and returns the longest prefix made of bytes in `set`.
constexpr std::string_view take_while(std::string_view& text, std::string_view set) {
  const std::string_view head = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(head.size());
  return head;
}

/// Removes `prefix` if the text starts with it.
constexpr bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The non-empty runs between `separators`.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators = blanks) {
  std::vector<std::string_view> parts;
  for (take_while(text, separators); !text.empty(); take_while(text, separators)) {
    parts.push_back(text.substr(0, text.find_first_of(separators)));
    text.remove_prefix(parts.back().size());
  }
  return parts;
}

/// Appends `item` to a list in text, after `separator` unless it is the first.
inline void append_item(std::string& list, std::string_view separator, const Piece& item) {
  if (!list.empty()) list += separator;
  list += item.view();
}

template <class Range>
std::string join(const Range& items, std::string_view separator) {
  std::string out;
  for (const auto& item : items) append_item(out, separator, item);
  return out;
}

/// Puts a backslash before each byte of `special`.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (contains(special, c)) out += '\\';
    out += c;
  }
  return out;
}

/// The whole text as a decimal integer; nothing if it is anything else or does not fit.
template <Integer T>
std::optional<T> parse_integer(std::string_view text) {
  T number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace jobmeta::inline v0_2::detail
