#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/shell/detail/shell_outline.hpp"

// A job script with placeholders, parsed once.
namespace jobmeta::inline v0_2 {

namespace detail {

/// Marks where the command goes.
inline constexpr std::string_view command_marker = "#SUBMISSION_SUBSTITUTION#";

/// A placeholder, or the command marker.
struct Hole {
  std::string before;  // The text of its line since the previous hole.
  std::string written;
  std::optional<std::size_t> resource;  // Nothing for the marker.
  std::size_t offset = 0;               // In the sketch of the template, where each hole is one byte.

  ShellPlace place = ShellPlace::code;
  bool is_in_trailing_comment = false;
  bool is_in_directive_quotes = false;
  bool is_whole_command = false;
  bool may_be_text = false;  // It has no options, and its line has another #, as in sed 's#a#b#'.
};

/// What a line is to the rule for unset placeholders.
enum class LineKind {
  other,     // It goes only if the author asks for that.
  harmless,  // A directive, a comment, one `module` command, or an export that nothing reads.
  alone,     // Nothing but a placeholder.
};

/// A line that has holes.
struct TemplateLine {
  std::string lead{};  // The whole lines since the previous line with holes.
  std::vector<Hole> holes{};
  std::string tail{};  // After the last hole, with the line break.
  std::size_t number = 0;
  Span span{};  // In the sketch, without the line break.

  const Dialect* directive_of = nullptr;
  std::optional<HereDocument> document{};  // The one that it is in.
  bool follows_command = false;
  bool precedes_directive = false;  // One that the scheduler reads unless this line is a command.

  LineKind kind = LineKind::other;
  std::string obstacle{};             // Why it can never be left out; empty if it can.
  std::optional<std::size_t> body{};  // The block that it is a command of, if that needs one.
  std::string exported{};             // The variable, if it is one `export NAME=...`.
};

struct Template {
  std::string origin;
  std::size_t size = 0;  // Of its text.
  std::vector<TemplateLine> lines{};
  std::string tail{};  // The whole lines after the last line with holes.
  std::vector<ShellBlock> blocks{};
  const Dialect* dialect = nullptr;                        // That of the first directive.
  std::shared_ptr<const std::vector<Dialect>> dialects{};  // Keeps those that it points to alive.

  bool is_all_of_a_body(const TemplateLine& line) const {
    return line.body && blocks[*line.body].commands == 1;
  }
};

}  // namespace detail
}  // namespace jobmeta::inline v0_2
