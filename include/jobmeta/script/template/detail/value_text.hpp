#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/resources/resource_options.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"
#include "jobmeta/script/template/detail/template.hpp"

// How a value goes into a template so that a caller's text stays text. A refusal is a ValueError.
namespace jobmeta::inline v0_2::detail {

/// The last word of `text`, within its last few hundred bytes, so that a long line takes linear time.
inline std::string_view last_word(std::string_view text) {
  constexpr std::size_t longest = 256;
  text.remove_prefix(text.size() - std::min(text.size(), longest));
  return text.substr(text.find_last_of(blanks) + 1);
}

/// For a caller's empty text in a directive.
inline void refuse_if_option_awaits_value(std::string_view line_so_far) {
  const std::string_view flag = last_word(trim(line_so_far));
  const bool awaits_value = flag.starts_with("--") ? last_word(line_so_far).empty() && !contains(flag, '=')
                                                   : flag.starts_with('-') && flag.size() == 2;
  if (awaits_value) throw ValueError(cat({"an empty value would make the next option the value of ", flag}));
}

/// Refuses a caller's text that would add to a list such as `-l a=1,b=2`.
inline void refuse_second_request(const Dialect& dialect, std::string_view line_so_far, const Value& value) {
  if (!dialect.splits_at_commas) return;
  bool is_in_request = contains(last_word(line_so_far), '=');
  for (const Value::Segment& segment : value.segments()) {
    if (is_in_request && !segment.is_code && contains_any(segment.text, ",=")) {
      throw ValueError(cat({excerpt(segment.text), " would start another request"}));
    }
    is_in_request = is_in_request || contains(segment.text, '=');
  }
}

[[noreturn]] inline void refuse_metacharacter(std::string_view name, std::string_view text) {
  const auto* first = std::ranges::find_if(text, [](char c) { return !is_shell_inert({&c, 1}); });
  throw ValueError(cat({name, "=", excerpt(text), " holds the shell metacharacter ", excerpt({first, 1}),
                        ". Say format=shell in the placeholder, outside any quotes, to quote it as one word; "
                        "or take it as "
                        "code, with format=raw, jobmeta::raw() or --raw"}),
                   {.resource = std::string(name)});
}

/// What takes the place of `hole`, which follows `line_so_far`.
inline std::string value_text(const TemplateLine& line, const Hole& hole, std::string_view line_so_far,
                              const ResourceOptions& resource, const Value& value) {
  std::string text = value.text();
  if (!value.is_text()) return text;
  if (hole.place == ShellPlace::comment) check_directive_text(text);
  if (value.is_code()) return text;
  if (line.directive_of != nullptr) {
    if (text.empty()) refuse_if_option_awaits_value(line_so_far);
    refuse_second_request(*line.directive_of, line_so_far, value);
  }

  const auto unsafe = std::ranges::find_if(value.segments(), needs_quotes);
  const bool is_quoted = resource.format == Format::shell;
  if (unsafe == value.segments().end())
    return text.empty() && is_quoted && hole.place == ShellPlace::code ? "''" : text;
  if (!is_quoted) refuse_metacharacter(resource.name, unsafe->text);

  const bool can_quote =
      hole.place == ShellPlace::code || (hole.place == ShellPlace::comment && !hole.is_in_directive_quotes);
  if (!can_quote) refuse_quoted_place(unsafe->text);
  if (line.directive_of != nullptr) return directive_word(line.directive_of, text);
  return std::ranges::any_of(value.segments(), &Value::Segment::is_code) ? shell_code(value)
                                                                         : shell_quote(text);
}

}  // namespace jobmeta::inline v0_2::detail
