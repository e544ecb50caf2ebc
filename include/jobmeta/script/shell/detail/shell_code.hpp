#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/formula/value.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"

// How a Value goes into a shell script. This is what keeps a caller's text from running as code.
namespace jobmeta::inline v0_2::detail {

/// Whether a shell would not take this segment literally, although it must stay text.
inline bool needs_quotes(const Value::Segment& segment) {
  return !segment.is_code && !is_shell_inert(segment.text);
}

[[noreturn]] inline void refuse_quoted_place(std::string_view text) {
  throw ValueError(cat({"format=shell cannot protect ", excerpt(text),
                        " inside quotes, a substitution or a here-document; remove those around it"}));
}

/// A text's code as it is written, and its other segments in single quotes where they need them. Throws
/// ValueError if the code around such a segment would take the force from its quotes.
inline std::string shell_code(const Value& value) {
  struct Quoted {
    std::size_t offset;  // In the sketch.
    const std::string* text;
  };
  std::string code;
  std::string sketch(1, unknown_text);  // The value may follow other text of its word.
  std::vector<Quoted> quoted;
  for (const Value::Segment& segment : value.segments()) {
    if (needs_quotes(segment)) {
      quoted.push_back({sketch.size(), &segment.text});
      code += single_quoted(segment.text);
      sketch += unknown_text;
    } else {
      code += segment.text;
      sketch += segment.text;
    }
  }
  if (quoted.empty()) return code;
  const ShellOutline outline = ShellParser::outline(sketch);
  for (const auto [offset, text] : quoted) {
    if (outline.places[offset] != ShellPlace::code) refuse_quoted_place(*text);
  }
  return code;
}

/// A value as one word: text is quoted, and shell code stays as it is.
inline std::string shell_word(const Value& value) {
  if (std::ranges::none_of(value.segments(), &Value::Segment::is_code)) return shell_quote(value.text());
  std::string code = shell_code(value);
  const ShellOutline outline =
      ShellParser::outline(cat({": ", code, " ", std::string_view(&unknown_text, 1)}));
  if (outline.commands.front().words.size() != 3 ||
      outline.commands.front().span.end != outline.text.size()) {
    throw ValueError(cat({"expected shell code that is one word, found ", excerpt(code)}));
  }
  return code;
}

/// Whether a script runs anything beyond setting itself up.
inline bool does_work(const ShellOutline& outline) {
  return std::ranges::any_of(outline.commands, [&](const SimpleCommand& command) {
    return command.program &&
           !is_one_of(outline.at(*command.program),
                      {"module", "ml", "export", "unset", "set", "cd", "ulimit", "umask", "exit"});
  });
}

}  // namespace jobmeta::inline v0_2::detail
