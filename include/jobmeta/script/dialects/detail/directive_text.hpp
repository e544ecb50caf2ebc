#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// Text in and around directives.
namespace jobmeta::inline v0_2::detail {

/// Throws ValueError if `text` would leave the directive or comment that it is put in.
inline void check_directive_text(std::string_view text) {
  if (std::ranges::any_of(text, [](char c) { return is_control(c) && c != '\t'; })) {
    throw ValueError(cat({"a directive cannot hold the line break or control character in ", excerpt(text)}));
  }
}

/// `text` as one word of a directive. `dialect` may be null. Throws ValueError.
inline std::string directive_word(const Dialect* dialect, std::string_view text) {
  check_directive_text(text);
  return dialect != nullptr ? dialect->quote(text) : backslash_quoted(text);
}

/// Whether `line` starts as a directive of `dialect` does.
inline bool is_directive(const Dialect& dialect, std::string_view line) {
  const auto starts_with = [line](std::string_view pragma) {
    std::string_view rest = line;
    return !pragma.empty() && skip(rest, pragma) && (rest.empty() || contains(" \t-", rest[0]));
  };
  return dialect.reach != DirectiveReach::nowhere &&
         (starts_with(dialect.pragma) || starts_with(dialect.other_pragma));
}

/// A flag without what separates it from its value: `--partition`, `-q`, `-l mem`.
constexpr std::string_view bare_flag(std::string_view flag) {
  return flag.substr(0, flag.find_last_not_of("= ") + 1);
}

}  // namespace jobmeta::inline v0_2::detail
