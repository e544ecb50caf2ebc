#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"

// Whether a command that is put into a script will run.
namespace jobmeta::inline v0_2::detail {

/// The end of the first command that ends the script whatever has happened; npos if there is none.
inline std::size_t first_exit(const ShellOutline& outline) {
  const auto leaves = [&](const SimpleCommand& command) {
    if (command.block != 0 || command.is_joined || command.words.empty()) return false;
    const std::string_view program = outline.at(command.words.front());
    return program == "exit" || (program == "exec" && command.words.size() > 1);
  };
  const auto found = std::ranges::find_if(outline.commands, leaves);
  return found == outline.commands.end() ? npos : found->span.end;
}

/// Whether a command on the line after `code` would run, as one of its own.
inline bool runs_on_to_next_line(std::string_view code) {
  const ShellOutline outline =
      ShellParser::outline(cat({code, code.ends_with('\n') ? "" : "\n", std::string_view(&unknown_text, 1)}));
  const std::size_t next_line = outline.text.size() - 1;
  const SimpleCommand* command = outline.command_at(next_line);
  return outline.places[next_line] == ShellPlace::code && command != nullptr &&
         command->span.begin == next_line && !command->is_joined && first_exit(outline) == npos;
}

}  // namespace jobmeta::inline v0_2::detail
