#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/dialects/detail/ignored_directives.hpp"

// The shell code that a site or a caller adds to a script.
namespace jobmeta::inline v0_2::detail {

/// Room that spares most scripts from growing as they are written.
inline constexpr std::size_t usual_script_bytes = 512;

/// Appends text that ends up as whole lines, without the CRs that schedulers refuse.
inline void append_lines(std::string& out, std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    out += line;
    out += '\n';
  }
}

/// Removes the comments and blank lines that open `code`, and returns the comments as whole lines.
inline std::string take_header(std::string_view& code) {
  std::string comments;
  for (std::string_view rest = code; !rest.empty(); code = rest) {
    const std::string_view line = take_until(rest, '\n');
    if (!trim(line).empty() && !trim(line).starts_with('#')) break;
    append_lines(comments, line);
  }
  return comments;
}

/// Throws ValueError if the scheduler would ignore a directive of the `extra` text.
inline void check_extra(const ComputerData& computer, std::string_view extra) {
  if (extra.empty()) return;
  for_resource("extra", [&] {
    const std::string& pragma = computer.options.pragma;
    if (computer.dialect) {
      refuse_ignored_directives(*computer.dialect, extra, false);
    } else if (pragma.starts_with('#') && trim(pragma).size() > 1) {
      refuse_ignored_directives({.pragma = pragma}, extra, false);
    }
  });
}

}  // namespace jobmeta::inline v0_2::detail
