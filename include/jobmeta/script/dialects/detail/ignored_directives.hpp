#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"

namespace jobmeta::inline v0_2::detail {

/// Throws ValueError for a directive in `code` that the scheduler would not read. One in a here-document or
/// in quotes is another script's.
inline void refuse_ignored_directives(const Dialect& dialect, std::string_view code, bool follows_command) {
  if (!contains(code, '#')) return;
  const ShellOutline outline = ShellParser::outline(std::string(code));
  const std::size_t first_command = outline.commands.empty() ? npos : outline.commands.front().span.begin;
  for (std::string_view rest = code; !rest.empty();) {
    const std::size_t indent = take_while(rest, " \t").size();
    const std::size_t offset = code.size() - rest.size();
    const std::string_view line = trim(take_until(rest, '\n'));
    if (!is_directive(dialect, line) || outline.places[offset] != ShellPlace::comment) continue;
    if ((follows_command || offset > first_command) && dialect.reach != DirectiveReach::whole_script) {
      throw ValueError(
          cat({excerpt(line), " comes after a command, where the scheduler would ignore it; put it first"}));
    }
    if (indent > 0 && dialect.reach != DirectiveReach::indented_header) {
      throw ValueError(cat({excerpt(line), " is indented, so the scheduler would ignore it"}));
    }
  }
}

}  // namespace jobmeta::inline v0_2::detail
