#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/template/detail/template.hpp"

// How a caller's text goes into a template so that it stays text. A refusal is a ValueError.
namespace jobmeta::inline v0_2::detail {

/// Refuses text that would change how the rest of a directive is read. `line` is the directive so far.
inline void check_in_directive(const Scheduler& scheduler, std::string_view line, std::string_view name,
                               std::string_view text) {
  const std::string_view word = line.substr(line.find_last_of(" \t") + 1);
  const std::string_view last = trim(line).substr(trim(line).find_last_of(" \t") + 1);
  const bool awaits_value = last.starts_with("--") ? word.empty() && !contains(last, '=')
                                                   : last.starts_with('-') && last.size() == 2;
  if (text.empty() && awaits_value) {
    throw ValueError(cat({name, ": an empty value would make the next option the value of ", last}));
  }
  if (scheduler.splits_at_commas && contains(word, '=') && contains_any(text, ",=")) {
    throw ValueError(cat({name, ": ", excerpt(text), " would start another request"}));
  }
}

[[noreturn]] inline void refuse_metacharacters(std::string_view name, std::string_view text) {
  std::size_t first = 0;
  while (first + 1 < text.size() && is_shell_inert(text.substr(first, 1))) ++first;
  throw ValueError(cat(
      {name, "=", excerpt(text), " holds the shell metacharacter ", excerpt(text.substr(first, 1)),
       ". Say format=shell in the placeholder, outside any quotes, to quote it as one word; or take it as "
       "code, with format=raw, jobmeta::raw() or --raw"}));
}

[[noreturn]] inline void refuse_quoted_place(const Template::Hole& hole, std::string_view text) {
  throw ValueError(
      cat({"format=shell cannot protect ", excerpt(text),
           " inside quotes, a substitution or a here-document; remove those around it at ", hole.written}));
}

/// An author's code with a caller's text quoted. In `marked`, that text stands between pairs of NULs.
inline std::string quote_marked(const Template::Hole& hole, std::string_view marked) {
  std::string out;
  ShellContext shell;
  shell.read("x");
  for (;;) {
    const std::string_view code = take_until(marked, '\0');
    shell.read(code);
    out += code;
    if (marked.empty()) return out;
    const std::string_view text = take_until(marked, '\0');
    if (shell.place() != ShellContext::Place::word) refuse_quoted_place(hole, text);
    shell.read("x");
    out += single_quoted(text);
  }
}

}  // namespace jobmeta::inline v0_2::detail
