#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"
#include "jobmeta/script/template/detail/template.hpp"

// Where a template's command goes. A refusal is a ValueError.
namespace jobmeta::inline v0_2::detail {

/// A filled-in template that has one byte of unknown text where each command marker was.
struct Draft {
  struct Marker {
    std::size_t offset;
    std::optional<std::size_t> line;  // Nothing for one that was added at the end.
    std::string_view written = command_marker;
  };

  std::string text;
  std::vector<Marker> markers;

  void add_marker_at_end() {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    if (text.ends_with("\\\n")) text += '\n';
    markers.push_back({text.size(), std::nullopt});
    text += unknown_text;
    text += '\n';
  }
};

/// Whether the marker is what its command runs. Otherwise it follows the author's own launcher.
inline bool starts_command(const ShellOutline& outline, const Draft::Marker& marker) {
  const SimpleCommand* command = outline.command_at(marker.offset);
  const std::optional<Span> program = command == nullptr ? std::nullopt : outline.program_of(*command);
  if (!program) return false;
  return program->begin == marker.offset ||
         (outline.at(*program) == "exec" && trim(outline.at({program->end, marker.offset})).empty());
}

/// Refuses a script that would not run a command at its end as one of its own.
inline void check_end_is_reached(const ShellOutline& outline, std::size_t offset) {
  const auto leaves = [&](const SimpleCommand& command) {
    if (command.block != 0 || command.is_joined || command.words.empty()) return false;
    const std::string_view program = outline.at(command.words.front());
    return program == "exit" || (program == "exec" && command.words.size() > 1);
  };
  if (outline.places[offset] != ShellPlace::code || outline.commands.back().is_joined ||
      std::ranges::any_of(outline.commands, leaves)) {
    throw ValueError(
        cat({"the command would be lost or misread at the end of the template, which exits or leaves "
             "something open; put ",
             command_marker, " where it belongs"}));
  }
}

/// What takes the place of `marker`.
inline std::string command_text(const ShellOutline& outline, const Draft::Marker& marker,
                                const Launch& launch, const Command& command) {
  if (!marker.line) check_end_is_reached(outline, marker.offset);
  if (outline.places[marker.offset] != ShellPlace::code) {
    throw ValueError(cat({"the command would be lost or misread at this ", command_marker,
                          ", which is in a comment, quotes, a substitution or a here-document"}));
  }
  if (!starts_command(outline, marker)) return shell_command(command);
  std::string lines = launch.lines({.command = command});
  lines.pop_back();
  return lines;
}

}  // namespace jobmeta::inline v0_2::detail
