#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2::detail {

/// true or false for the words that spell them in C++, Python and YAML.
constexpr std::optional<bool> boolean_word(std::string_view text) {
  if (equal_ignoring_case(text, "true")) return true;
  if (equal_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

/// The same where a boolean is expected, so that yes, on and 1 count too.
inline std::optional<bool> yes_or_no(std::string_view text) {
  const std::string word = lowered(text);
  if (word == "yes" || word == "on" || word == "1") return true;
  if (word == "no" || word == "off" || word == "0") return false;
  return boolean_word(word);
}

/// Throws ValueError for any other text.
inline bool parse_boolean(std::string_view text) {
  if (const auto answer = yes_or_no(text)) return *answer;
  throw ValueError(cat({"expected true or false, found ", excerpt(text)}));
}

}  // namespace jobmeta::inline v0_2::detail
