#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/connection.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2::detail {

class ScriptWriter;

/// All that differs between schedulers.
struct Scheduler {
  std::string_view name;
  std::string_view submitter;
  std::string_view pragma;
  std::string_view tag;
  std::string_view separator;
  std::string_view launcher;
  std::string_view array_index{};  // The variable that holds it.

  /// One line of text as a word of a directive. Throws ValueError if the scheduler cannot take it.
  std::string (*quote)(std::string_view text);
  void (*write)(ScriptWriter& out);

  void (*add_resources)(std::vector<ResourceOptions>& resources) = nullptr;
  bool splits_at_commas = false;  // In `-l a=1,b=2`, even inside quotes.
};

/// Double quotes in which a backslash escapes: what Slurm and Flux read, and the default.
inline std::string backslash_quoted(std::string_view text) {
  return !text.empty() && is_shell_inert(text) ? std::string(text) : cat({"\"", escaped(text, "\\\""), "\""});
}

/// Double quotes for a scheduler that has no way to write the bytes of `refused`.
inline std::string plain_quoted(std::string_view text, std::string_view refused, std::string_view scheduler) {
  if (const std::size_t bad = text.find_first_of(refused); bad != npos) {
    throw ValueError(cat({scheduler, " has no way to quote ", text.substr(bad, 1), " in ", excerpt(text)}));
  }
  return !text.empty() && is_shell_inert(text) ? std::string(text) : cat({"\"", text, "\""});
}

/// Throws ValueError if `text` would leave the directive or comment that it is put in.
inline void check_directive_text(std::string_view name, std::string_view text) {
  for (const char c : text) {
    if (is_control(c) && c != '\t') {
      throw ValueError(
          cat({name, ": a directive cannot hold the line break or control character in ", excerpt(text)}));
    }
  }
}

/// The value of the resource `name` as a word of a directive. `scheduler` may be null.
inline std::string directive_word(const Scheduler* scheduler, std::string_view name, std::string_view text) {
  check_directive_text(name, text);
  try {
    return scheduler != nullptr ? scheduler->quote(text) : backslash_quoted(text);
  } catch (const ValueError& error) {
    throw ValueError(cat({name, ": ", error.what()}));
  }
}

}  // namespace jobmeta::inline v0_2::detail
