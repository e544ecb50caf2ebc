#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Whether a shell reads `text` as itself, inside quotes or outside.
constexpr bool is_shell_inert(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) {
    return !is_ascii(c) || is_letter(c) || is_digit(c) || contains("_-./,:=+@%", c);
  });
}

/// `text` in single quotes. Schedulers look for directives at the start of every line, even inside
/// quotes, and refuse CRLF, so empty quotes follow each line break.
inline std::string single_quoted(std::string_view text) {
  if (contains(text, '\0')) {
    throw ValueError(cat({excerpt(text), " holds a NUL, which no shell can pass on"}));
  }
  std::string out = "'";
  for (const char c : text) {
    out += c;
    if (c == '\'') out += "\\''";
    if (c == '\n' || c == '\r') out += "''";
  }
  return out += '\'';
}

}  // namespace detail

/// `text` as one word that a POSIX shell reads back unchanged. Throws ValueError if it holds a NUL.
[[nodiscard]] inline std::string shell_quote(TextView text) {
  return !text.empty() && detail::is_shell_inert(text) ? std::string(text) : detail::single_quoted(text);
}

/// A shell command that runs `words` as a program and its arguments.
[[nodiscard]] inline std::string shell_command(const std::vector<std::string>& words) {
  std::string out;
  for (const std::string& word : words) {
    const bool reads_as_assignment = out.empty() && detail::contains(word, '=');
    detail::append_item(out, " ", reads_as_assignment ? detail::single_quoted(word) : shell_quote(word));
  }
  return out;
}

}  // namespace jobmeta::inline v0_2
