#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/shell/detail/reachability.hpp"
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
    if (!runs_on_to_next_line(text)) {
      throw ValueError(
          cat({"the command would be lost or misread at the end of the template, which exits or leaves "
               "something open; put ",
               command_marker, " where it belongs"}));
    }
    markers.push_back({text.size(), std::nullopt});
    text += unknown_text;
    text += '\n';
  }
};

/// Writes a command for the markers of one draft.
class CommandPlacement {
 public:
  CommandPlacement(const ShellOutline& draft, const Launch& launch, const Command& command)
      : outline_(draft), launch_(launch), command_(command), exit_(first_exit(draft)) {}

  /// What takes the place of the marker at `offset`. It gets a launcher unless the author wrote one before
  /// it.
  std::string text_at(std::size_t offset) const {
    if (outline_.places[offset] != ShellPlace::code)
      refuse("is in a comment, quotes, a substitution or a here-document");
    if (offset >= exit_) refuse("comes after the script has exited");
    const SimpleCommand* around = outline_.command_at(offset);
    if (around == nullptr || !std::ranges::binary_search(around->words, offset, {}, &Span::begin)) {
      refuse("does not start a word of a command");
    }
    const Span program = *around->program;
    const bool follows_exec =
        outline_.at(program) == "exec" && around->words.size() > 1 && around->words[1].begin == offset;
    if (program.begin != offset && !follows_exec) return shell_command(command_);
    const LaunchLine line = launch_.plain_line({.command = command_});
    const bool needs_env = follows_exec && !line.assignments.empty();
    return cat({line.setup, needs_env ? "env " : "", line.assignments, line.command});
  }

 private:
  [[noreturn]] static void refuse(std::string_view reason) {
    throw ValueError(
        cat({"the command would be lost or misread at this ", command_marker, ", which ", reason}));
  }

  const ShellOutline& outline_;
  const Launch& launch_;
  const Command& command_;
  std::size_t exit_;
};

}  // namespace jobmeta::inline v0_2::detail
