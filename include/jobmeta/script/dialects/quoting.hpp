#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/error.hpp"
#include "jobmeta/core/shell.hpp"

// Ways to write text as one word of a directive.
namespace jobmeta::inline v0_2 {

/// Double quotes, where they are needed, in which a backslash escapes. Slurm and Flux read these.
[[nodiscard]] inline std::string backslash_quoted(std::string_view text) {
  if (!text.empty() && detail::is_shell_inert(text)) return std::string(text);
  return detail::cat({"\"", detail::escaped(text, "\\\""), "\""});
}

/// Double quotes, where they are needed, for a scheduler that has no way to write the bytes of `refused`.
/// Throws ValueError for those.
[[nodiscard]] inline std::string plain_quoted(std::string_view text, std::string_view refused,
                                              std::string_view scheduler) {
  if (const std::size_t bad = text.find_first_of(refused); bad != detail::npos) {
    throw ValueError(
        detail::cat({scheduler, " has no way to quote ", text.substr(bad, 1), " in ", excerpt(text)}));
  }
  if (!text.empty() && detail::is_shell_inert(text)) return std::string(text);
  return detail::cat({"\"", text, "\""});
}

}  // namespace jobmeta::inline v0_2
