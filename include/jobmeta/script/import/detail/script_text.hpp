#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"
#include "jobmeta/script/writers/detail/request_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// A script as it would be if it were saved cleanly, with its lines and the outline of its shell code.
class ScriptText {
 public:
  /// Throws InputError for what is no text, or is past the limit.
  ScriptText(std::string_view given, std::string_view origin) {
    check_size(given.size(), limits::machine_file_bytes, origin);
    const std::string_view plain = plain_lines(given, origin);
    has_byte_order_mark = plain.size() < given.size();
    if (const std::size_t end = plain.find("\r\n"); end != npos)
      first_crlf_line = detail::line_at(plain, end);
    append_lines(text, plain);
    for (std::string_view rest = text; !rest.empty();) lines.push_back(take_until(rest, '\n'));
    if (text.starts_with("#!")) shebang = lines.front();

    is_shell = is_one_of(base_name(shell_of(shebang).front()), {"bash", "sh", "dash", "ksh", "zsh"});
    try {
      if (is_shell) outline = ShellParser::outline(text);
    } catch (const ValueError& error) {
      throw input_error(origin, error.what());
    }
  }

  ScriptText(const ScriptText&) = delete;  // The lines are views of the text.
  ScriptText& operator=(const ScriptText&) = delete;
  ~ScriptText() = default;

  std::string text;
  std::vector<std::string_view> lines;
  std::string_view shebang;
  bool is_shell = true;  // Whether it is in a language that we can read. If not, the outline is empty.
  ShellOutline outline;
  bool has_byte_order_mark = false;
  std::size_t first_crlf_line = 0;

  /// Lines count from 1.
  std::size_t start_of(std::size_t line) const {
    return static_cast<std::size_t>(lines[line - 1].data() - text.data());
  }

  std::size_t line_at(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(lines, text.data() + offset, {}, &std::string_view::data);
    return static_cast<std::size_t>(after - lines.begin());
  }

  /// Whether a line that looks like a comment is one, and no part of a here-document or of quoted text.
  bool is_comment(std::size_t line) const {
    const std::size_t indent = lines[line - 1].find_first_not_of(" \t");
    return !is_shell || (indent != npos && outline.places[start_of(line) + indent] == ShellPlace::comment);
  }
};

}  // namespace jobmeta::inline v0_2::detail
