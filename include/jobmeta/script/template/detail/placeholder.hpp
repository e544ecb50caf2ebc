#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/formula/detail/syntax.hpp"
#include "jobmeta/script/resources/detail/option_text.hpp"

// Where one `#name#` or `#name:key=value:...#` of a template starts and ends.
namespace jobmeta::inline v0_2::detail {

struct Placeholder {
  std::string_view whole;
  std::string_view name;
  std::string_view options;
};

/// Finds the ends of braces along one line.
class BraceMatcher {
 public:
  /// The size of the braces that start `text`, with any quoted text inside; nothing if they do not close.
  /// After such a pair it stops looking, or a line of open braces would take quadratic time.
  std::optional<std::size_t> size(std::string_view text) {
    int depth = 0;
    std::optional<char> quote;
    for (std::size_t i = 0; i < text.size() && !has_failed_; ++i) {
      const char c = text[i];
      if (c == '\\') {
        ++i;
      } else if (quote) {
        if (c == quote) quote.reset();
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == '{' || c == '}') {
        depth += c == '{' ? 1 : -1;
        if (depth == 0) return i + 1;
      }
    }
    has_failed_ = true;
    return std::nullopt;
  }

 private:
  bool has_failed_ = false;
};

/// Walks a placeholder's options, and finds the signs that are not escaped or in braces. Quotes hide all
/// signs but the closing #, since an apostrophe in a default need not have a partner.
class OptionScanner {
 public:
  explicit OptionScanner(std::string_view text) : text_(text) {}

  /// The position of the next `sign`; npos if there is none.
  std::size_t next(char sign) {
    while (position_ < text_.size()) {
      if (text_[position_] == sign) return position_++;
      position_ += unit_size(text_.substr(position_), sign != '#');
    }
    return npos;
  }

 private:
  // The bytes to pass over at once.
  std::size_t unit_size(std::string_view rest, bool heeds_quotes) {
    if (rest[0] == '\\') return 2;
    if (rest.starts_with("${")) {
      const std::size_t end = rest.find_first_of("{}", 2);
      return end != npos && rest[end] == '}' ? end + 1 : 2;
    }
    if (rest[0] == '{') return braces_.size(rest).value_or(1);
    const std::size_t closing = heeds_quotes && contains("'\"", rest[0]) ? rest.find(rest[0], 1) : npos;
    return closing == npos ? 1 : closing + 1;
  }

  std::string_view text_;
  std::size_t position_ = 0;
  BraceMatcher braces_;
};

/// Whether `text` starts with one of our options, even with spaces around its key.
inline bool starts_with_known_option(std::string_view text) {
  take_while(text, " ");
  const std::string_view key = leading_name(text);
  text.remove_prefix(key.size());
  const bool stands_alone = text.empty() || text[0] == ':' || text[0] == '#';
  if (stands_alone) return is_one_of(key, {"static", "hidden", "optional"});
  take_while(text, " ");
  const bool is_known =
      key == "static" || std::ranges::count(resource_fields, key, &Field<ResourceOptions>::name) > 0;
  return is_known && text.starts_with('=');
}

/// Whether `text` starts with a word, and one of `followers` right after it.
constexpr bool starts_with_key(std::string_view text, std::string_view followers) {
  const std::size_t size = leading_name(text).size();
  return size > 0 && !is_digit(text[0]) && size < text.size() && contains(followers, text[size]);
}

/// Whether `text` starts with one of our options, or with what would be a misspelt one.
inline bool starts_with_option(std::string_view text) {
  return starts_with_known_option(text) || starts_with_key(text, "=:#");
}

[[noreturn]] inline void refuse_comma(std::string_view placeholder, std::string_view option) {
  throw InputError(
      cat({excerpt(placeholder),
           ": options are separated by colons, so a colon is meant in place of the comma before ",
           leading_name(trim(option)), "; if the comma is text, write {','}"}));
}

/// The placeholder that starts `line`, at its #. Throws InputError for one that is clearly meant, but
/// malformed.
inline std::optional<Placeholder> match_placeholder(std::string_view line) {
  const std::string_view name = leading_name(line.substr(1));
  std::string_view rest = line.substr(1 + name.size());
  if (name.empty()) return std::nullopt;
  if (rest.starts_with('#')) return Placeholder{line.substr(0, name.size() + 2), name, {}};
  if (rest.starts_with(',') && starts_with_known_option(rest.substr(1)) && contains(rest, '#')) {
    refuse_comma(line, rest.substr(1));
  }
  if (!skip(rest, ":") || !starts_with_option(rest)) return std::nullopt;
  const std::size_t end = OptionScanner(rest).next('#');
  if (end != npos) return Placeholder{line.substr(0, name.size() + end + 3), name, rest.substr(0, end)};
  // With a space it is a comment such as "#note: default=1".
  if (rest[0] == ' ' || !starts_with_known_option(rest)) return std::nullopt;
  throw InputError(cat({excerpt(line), " is not closed: a placeholder ends with # on its own line"}));
}

}  // namespace jobmeta::inline v0_2::detail
