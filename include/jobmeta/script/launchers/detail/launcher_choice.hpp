#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/formula/value.hpp"
#include "jobmeta/script/launchers/built_in.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"

// Which launcher the words of a `launcher` resource name. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

/// A machine's `own` launchers, then the built-in ones.
inline std::vector<Launcher> known_launchers(std::span<const Launcher> own) {
  std::vector<Launcher> known = built_in_launchers();
  known.insert(known.begin(), own.begin(), own.end());
  return known;
}

/// Text is split at spaces, and each word is quoted. Shell code stays as it is.
inline std::string shell_words(const Value& value) {
  if (std::ranges::none_of(value.segments(), &Value::Segment::is_code)) {
    std::string code;
    for (const std::string& word : command_words(value.text())) {
      append_item(code, " ", code.empty() && is_assignment(word) ? single_quoted(word) : shell_quote(word));
    }
    return code;
  }
  std::string code(trim(shell_code(value)));
  const ShellOutline outline = ShellParser::outline(cat({code, " ", std::string_view(&unknown_text, 1)}));
  if (contains(code, '\n') || outline.places[code.size() + 1] != ShellPlace::code) {
    throw ValueError(cat({"the command would be lost after ", excerpt(code)}));
  }
  return code;
}

/// The kind of launcher that a program's name shows; empty if it shows none.
inline std::string kind_of_program(std::string_view program, std::span<const Launcher> known) {
  const auto named = std::ranges::find_if(
      known, [&](const Launcher& each) { return each.name() == program && each.program == program; });
  if (named != known.end()) return named->name();
  if (is_one_of(program, {"orterun", "prterun"})) return "openmpi";
  if (!is_one_of(take_until(program, '.'), {"mpirun", "mpiexec"})) return "";
  if (program == "openmpi") return "openmpi";
  return is_one_of(program, {"mpich", "hydra"}) ? "hydra" : "mpirun";
}

inline Launcher launcher_of_kind(std::string_view kind, std::span<const Launcher> known) {
  std::vector<std::string_view> names;
  for (const Launcher& launcher : known) {
    if (equal_ignoring_case(launcher.name(), kind)) return launcher;
    names.emplace_back(launcher.name());
  }
  throw resource_error("launcher_kind", unknown_word("kind", kind, names));
}

/// The counts go after the first word that is a known launcher, as in `time srun singularity exec x.sif`.
inline LauncherChoice read_launcher(const Value& value, std::span<const Launcher> known) {
  const Command given = command_words(value.text());
  if (std::ranges::all_of(given, is_assignment)) {
    throw ValueError("expected a program or none, found " +
                     (given.empty() ? "empty text" : excerpt(value.text())));
  }
  if (equal_ignoring_case(value.text(), "none")) return {};

  const ShellOutline outline = ShellParser::outline(shell_words(value));
  for (const SimpleCommand& command : outline.commands) {
    for (auto word = command.words.begin(); !command.outer && word != command.words.end(); ++word) {
      const std::string_view program = base_name(outline.at(*word));
      const std::string kind = kind_of_program(program.substr(0, program.find_first_of("'\"")), known);
      if (kind.empty() || is_assignment(outline.at(*word))) continue;
      const auto is_option = [&](Span each) { return outline.at(each).starts_with('-'); };
      const auto next = std::find_if_not(word + 1, command.words.end(), is_option);
      const bool has_run =
          next != command.words.end() && outline.at(*next) == "run" && (kind == "flux" || next == word + 1);
      const std::size_t end = (has_run ? next : word)->end;  // As in `flux run`.
      return {kind, outline.text.substr(0, end),
              std::string(trim(std::string_view(outline.text).substr(end)))};
    }
  }
  return {.code = outline.text};
}

/// The options that open `code`, with their values. Any other word starts a program.
inline Command leading_options(std::string_view code) {
  Command words = command_words(code);
  bool may_be_value = false;
  const auto program = std::ranges::find_if(words, [&](const std::string& word) {
    const bool is_program = !word.starts_with('-') && !may_be_value;
    may_be_value = word.starts_with('-') && !contains(word, '=');
    return is_program;
  });
  words.erase(program, words.end());
  return words;
}

}  // namespace jobmeta::inline v0_2::detail
