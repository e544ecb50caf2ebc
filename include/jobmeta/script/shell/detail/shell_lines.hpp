#pragma once

#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

// Shell code, line by line.
namespace jobmeta::inline v0_2::detail {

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

}  // namespace jobmeta::inline v0_2::detail
