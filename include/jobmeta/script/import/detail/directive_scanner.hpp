#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/built_in.hpp"
#include "jobmeta/script/dialects/detail/spelling.hpp"
#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/schedulers/table.hpp"
#include "jobmeta/script/import/detail/script_text.hpp"

// Finds the directives of a script as its scheduler does.
namespace jobmeta::inline v0_2::detail {

/// What follows the pragma of `dialect`, if `line` starts with that.
inline std::optional<std::string_view> after_pragma(const Dialect& dialect, std::string_view line) {
  // A scheduler that has two spellings also takes them in capitals.
  const bool is_in_capitals =
      !dialect.other_pragma.empty() &&
      !contains_any(line.substr(0, dialect.other_pragma.size()), letters.substr(0, 26));
  for (const std::string_view pragma :
       {std::string_view(dialect.pragma), std::string_view(dialect.other_pragma)}) {
    const std::string_view start = line.substr(0, pragma.size());
    if (pragma.empty() || (is_in_capitals ? !equal_ignoring_case(start, pragma) : start != pragma)) continue;
    const std::string_view rest = line.substr(pragma.size());
    if (rest.empty() || contains(" \t-", rest[0]) || !is_ascii(rest[0])) return rest;
  }
  return std::nullopt;
}

/// Whether text starts with an option, even with a dash from a web page.
inline bool starts_with_flag(std::string_view text) {
  text = trim(text);
  if (text.size() < 2) return false;
  return (text[0] == '-' &&
          (is_letter(text[1]) || (text[1] == '-' && text.size() > 2 && is_letter(text[2])))) ||
         !is_ascii(text[0]);
}

/// Whether `line` is a directive of `dialect` but for a slip in the pragma. One with a second # is turned
/// off.
inline bool has_misspelt_pragma(const Dialect& dialect, std::string_view line) {
  const std::size_t dash = line.find(" -");
  if (dash == npos || dash > 2 * dialect.pragma.size() || !starts_with_flag(line.substr(dash))) return false;
  const std::string_view word = trim(line.substr(0, dash));
  if (std::ranges::count(word, '#') != 1 || !word.starts_with('#') || after_pragma(dialect, line))
    return false;
  const std::string_view name = trim(word.substr(1));
  const std::string_view right = trim(std::string_view(dialect.pragma).substr(1));
  if (equal_ignoring_case(name, right)) return true;
  const bool is_plain = std::ranges::all_of(name, [](char c) { return is_letter(c); });
  return right.size() > 2 && is_plain && name.size() > 2 && !is_blank(word[1]) &&
         edit_distance(name, right) == 1;
}

/// Nothing in its directives tells Torque from PBS Pro but the options that only one has.
inline bool looks_like_torque(const ScriptText& script, const Dialect& dialect) {
  bool is_torque = contains(script.text, "PBS_ARRAYID");
  for (const std::string_view line : script.lines) {
    const std::string_view rest = after_pragma(dialect, trim(line)).value_or("");
    if (contains(rest, "select=") || has_flag(trim(rest), "-J")) return false;
    is_torque = is_torque || contains(rest, "nodes=") || contains(rest, "procs=") ||
                has_flag(trim(rest), "-t") || has_flag(trim(rest), "-d");
  }
  return is_torque;
}

/// The scheduler of the first directive, or of the first misspelt one; null if there is none. `expected` wins
/// wherever the script has a directive of it.
inline const Dialect* scheduler_of(const ScriptText& script, std::span<const Dialect> dialects,
                                   std::string_view expected) {
  const Dialect* first = nullptr;
  const Dialect* misspelt = nullptr;
  for (std::size_t number = 1; number <= script.lines.size(); ++number) {
    const std::string_view line = trim(script.lines[number - 1]);
    if (!line.starts_with('#') || !script.is_comment(number)) continue;
    for (const Dialect& dialect : dialects) {
      if (syntax_of(dialect.name) == nullptr) continue;
      if (starts_with_flag(after_pragma(dialect, line).value_or(""))) {
        if (dialect.name == expected) return &dialect;
        if (first == nullptr) first = &dialect;
      } else if (misspelt == nullptr && has_misspelt_pragma(dialect, line)) {
        misspelt = &dialect;
      }
    }
  }
  if (first == nullptr) return misspelt;
  return first->name == "pbspro" && looks_like_torque(script, *first)
             ? &choose("scheduler", "torque", dialects)
             : first;
}

class DirectiveScanner {
 public:
  DirectiveScanner(const ScriptText& script, const Dialect& dialect, const Syntax& syntax)
      : script_(script), dialect_(dialect), syntax_(syntax) {
    std::vector<std::size_t> misspelt;
    for (line_ = 1; line_ <= script.lines.size(); ++line_) {
      const std::string_view whole = script.lines[line_ - 1];
      const std::string_view line = trim(whole);
      if (const std::optional<std::string_view> rest = after_pragma(dialect, line)) {
        scan_directive(*rest, line.data() != whole.data());
      } else if (has_misspelt_pragma(dialect, line) && script.is_comment(line_)) {
        misspelt.push_back(line_);
      } else if (!line.empty() && !line.starts_with('#') && line != ":" && first_command_ == 0) {
        first_command_ = line_;
      }
    }
    for (const std::size_t number : misspelt) note_misspelt(number);
  }

  std::vector<ScriptOption> options;
  std::set<std::size_t> directive_lines;  // Those that the scheduler reads.
  std::vector<ScriptFinding> ignored;
  std::vector<ScriptFinding> refusals;  // Of which we cannot tell what was meant.
  std::vector<ScriptFinding> slips;     // Of which we can.

 private:
  void scan_directive(std::string_view rest, bool is_indented) {
    const std::string quoted = excerpt(trim(script_.lines[line_ - 1]));
    const bool is_late = first_command_ != 0 && dialect_.reach != DirectiveReach::whole_script;
    if (is_late || (is_indented && dialect_.reach != DirectiveReach::indented_header)) {
      if (!script_.is_comment(line_) || !starts_with_flag(rest)) return;
      ignored.push_back(is_late ? ScriptFinding{line_,
                                                cat({quoted, " comes after the command on line ",
                                                     first_command_, ", where directives end"}),
                                                "move it above that"}
                                : ScriptFinding{line_, quoted + " is indented, so it does not count",
                                                "remove the blanks before it"});
      return;
    }
    const std::size_t first = line_;
    directive_lines.insert(line_);
    std::string text(rest);
    while (syntax_.continues_lines && text.ends_with('\\') && line_ < script_.lines.size()) {
      text.pop_back();
      text += script_.lines[line_++];
      directive_lines.insert(line_);
    }
    read_options(first, text);
  }

  void read_options(std::size_t line, std::string_view text) {
    const DirectiveWords all = directive_words(text, syntax_.lexing);
    const auto refuse = [&](std::string_view written, std::string_view cause, std::string_view fix) {
      refusals.push_back({line, cat({excerpt(written), " ", cause}), std::string(fix)});
    };
    if (all.has_open_quote) return refuse(trim(text), "has a quote that is not closed", "close it");
    for (std::size_t i = 0; syntax_.quotes_run_on && i + 1 < all.words.size(); ++i) {
      if (!contains_any(all.words[i].written, "\"'")) continue;
      return refuse(all.words[i].written, "has quotes, so the rest of the line would become part of it",
                    "leave them out, or end the line there");
    }
    if (all.has_comment && syntax_.refuses_comments && contains(script_.text, "select=") &&
        !all.words.empty()) {
      slips.push_back(
          {line, "PBS Pro refuses a comment at the end of a directive", "put it on a line of its own"});
    }
    for (OptionParser parser(syntax_.options, all.words); parser.has_option() || !parser.rest().empty();) {
      if (!parser.rest().empty() && is_typographic(parser.rest().front().text)) {
        return refuse(parser.take_word().written,
                      "has a typographic dash, quote or space, as from a web page",
                      "type it again in plain ASCII");
      }
      if (!parser.has_option() && !syntax_.separator_word.empty() &&
          parser.rest().front().text == syntax_.separator_word) {
        options.push_back({{parser.take_word().text, "", std::string(syntax_.separator_word)}, line});
        continue;
      }
      if (!parser.has_option()) {
        return refuse(parser.take_word().written, "is no option, so the job would be refused",
                      "put a value that has spaces in quotes, and a comment after #");
      }
      ScriptOption option{parser.take_option(), line};
      if (!option.fault.empty()) return refuse(option.written, option.fault, "correct the option");
      while (!option.is_known && !parser.has_option() && !parser.rest().empty())
        append(option.written, {" ", parser.take_word().written});
      if (!option.is_known) note_near_miss(option);
      add(option);
    }
  }

  /// Such characters are fine inside a value, but not where an option or a value starts.
  static bool is_typographic(std::string_view word) {
    constexpr std::array marks{"\u2010", "\u2011", "\u2012", "\u2013", "\u2014",
                               "\u2212", "\u2018", "\u201c", "\u00a0"};
    std::string_view value = word;
    const std::string_view name = take_until(value, '=');
    return std::ranges::any_of(
        marks, [&](std::string_view mark) { return contains(name, mark) || value.starts_with(mark); });
  }

  void note_near_miss(const ScriptOption& option) {
    std::string dashed = option.flag;
    std::ranges::replace(dashed, '_', '-');
    for (const std::string_view entry : syntax_.options.entries) {
      const std::string_view known = KnownOption(entry).flag;
      const bool is_misnomer =
          (known == "--time" && dashed == "--walltime") || (known == "--mem" && dashed == "--memory");
      const bool is_cut_short = !syntax_.options.is_getopt && dashed.size() > 4 && known.starts_with(dashed);
      if (dashed != known && !is_misnomer && !is_cut_short && !is_near_miss(option.flag, known)) continue;
      slips.push_back(
          {option.line, cat({syntax_.scheduler, " has no option ", option.flag}), cat({"write ", known})});
      return;
    }
  }

  void add(const ScriptOption& option) {
    if (option.flag != syntax_.list_flag) return options.push_back(option);
    for (std::string_view item : split(option.value, ",")) {
      ScriptOption part = option;
      part.written = cat({option.flag, " ",
                          contains(option.value, ',')
                              ? item
                              : trim(std::string_view(option.written).substr(option.flag.size()))});
      const std::string_view name = take_until(item, '=');
      part.flag = cat({option.flag, " ", syntax_.first_of_list_wins ? lowered(name) : std::string(name)});
      part.value = item;
      if (syntax_.first_of_list_wins && !listed_.insert(part.flag).second) continue;
      options.push_back(part);
    }
  }

  /// `# SBATCH` is also a way to turn a directive off, as it clearly is beside a live one for the same
  /// option.
  void note_misspelt(std::size_t number) {
    const std::string_view line = trim(script_.lines[number - 1]);
    const DirectiveWords all = directive_words(line.substr(line.find(" -")), syntax_.lexing);
    OptionParser parser(syntax_.options, all.words);
    const GivenOption meant = parser.take_option();
    const std::string flag = meant.flag == syntax_.list_flag
                                 ? cat({meant.flag, " ", meant.value.substr(0, meant.value.find('='))})
                                 : meant.flag;
    if (!meant.is_known || std::ranges::count(options, flag, &ScriptOption::flag) > 0) return;
    ignored.push_back(
        {number, cat({excerpt(line), " is only a comment, since it does not start with ", dialect_.pragma}),
         cat({"write ", dialect_.pragma, ", or #", dialect_.pragma, " if it is meant to be off"})});
  }

  const ScriptText& script_;
  const Dialect& dialect_;
  const Syntax& syntax_;
  std::size_t line_ = 1;
  std::size_t first_command_ = 0;
  std::set<std::string> listed_;
};

}  // namespace jobmeta::inline v0_2::detail
