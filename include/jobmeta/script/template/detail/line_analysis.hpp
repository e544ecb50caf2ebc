#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/shell/detail/shell_parser.hpp"
#include "jobmeta/script/template/detail/template.hpp"

namespace jobmeta::inline v0_2::detail {

/// Finds out where the holes of one line stand, and whether the script would mean the same without the line.
class LineAnalysis {
 public:
  /// `outline` is that of the template's sketch.
  static void complete(TemplateLine& line, const ShellOutline& outline) {
    LineAnalysis analysis(line, outline);
    analysis.place_holes();
    analysis.judge_line();
  }

 private:
  using Role = ShellBlock::Role;

  LineAnalysis(TemplateLine& line, const ShellOutline& outline)
      : line_(line), outline_(outline), code_(line.span) {
    const auto is_padding = [&](std::size_t offset) {
      return is_blank(outline.text[offset]) || place(offset) == ShellPlace::continuation;
    };
    while (is_padding(code_.begin)) ++code_.begin;
    is_comment_ = place(code_.begin) == ShellPlace::comment;
    while (!is_comment_ && (is_padding(code_.end - 1) || place(code_.end - 1) == ShellPlace::comment))
      --code_.end;
  }

  ShellPlace place(std::size_t offset) const {
    return offset < outline_.places.size() ? outline_.places[offset] : ShellPlace::code;
  }

  ShellPlace place_of_break_before() const {
    return line_.span.begin == 0 ? ShellPlace::code : place(line_.span.begin - 1);
  }

  void place_holes() {
    if (!is_comment_) line_.directive_of = nullptr;
    if (const HereDocument* document = outline_.document_at(line_.span.begin)) {
      constexpr std::size_t longest = 256;  // Every line of the document keeps a copy.
      line_.document = {document->terminator.substr(0, longest)};
    }
    for (Hole& hole : line_.holes) {
      const SimpleCommand* command = outline_.command_at(hole.offset);
      hole.place = place(hole.offset);
      hole.is_in_trailing_comment = hole.place == ShellPlace::comment && !is_comment_;
      hole.is_whole_command = command != nullptr && command->span.end - command->span.begin == 1 &&
                              outline_.blocks[command->block].role != Role::words;
    }
    if (line_.directive_of != nullptr) place_holes_in_directive();
  }

  // Schedulers read quotes and comments in a directive much as a shell does.
  void place_holes_in_directive() {
    const std::size_t start = line_.span.begin + 1;
    const ShellOutline words = ShellParser::outline(std::string(outline_.at({start, line_.span.end})));
    for (Hole& hole : line_.holes) {
      const ShellPlace inside = words.places[hole.offset - start];
      hole.is_in_trailing_comment = inside == ShellPlace::comment;
      hole.is_in_directive_quotes = inside != ShellPlace::code && inside != ShellPlace::comment;
    }
  }

  void judge_line() {
    const bool is_continued = place_of_break_before() == ShellPlace::continuation;
    const bool continues = place(line_.span.end) == ShellPlace::continuation;
    if (has_only_holes()) line_.kind = LineKind::alone;
    if (is_continued && continues) {
      judge_middle_line();
    } else if (is_continued || continues) {
      line_.obstacle = "it is the first or last line of a continuation";
    } else if (is_comment_) {
      line_.kind = LineKind::harmless;
      if (outline_.at(line_.span).starts_with("#!") && line_.number == 1)
        line_.obstacle = "it is the #! line";
    } else if (line_.document || is_inside_quotes()) {
      judge_literal_line();
    } else {
      judge_command_line();
    }
  }

  bool has_only_holes() const {
    const std::string_view code = outline_.at(code_);
    const auto holes =
        std::ranges::count_if(line_.holes, [&](const Hole& hole) { return hole.offset < code_.end; });
    return std::ranges::count_if(code, [](char c) { return !is_blank(c); }) == holes;
  }

  bool is_inside_quotes() const {
    const auto first = outline_.places.begin() + static_cast<std::ptrdiff_t>(line_.span.begin);
    const auto last = outline_.places.begin() + static_cast<std::ptrdiff_t>(line_.span.end);
    return place_of_break_before() == ShellPlace::quoted && place(line_.span.end) == ShellPlace::quoted &&
           std::all_of(first, last, [](ShellPlace each) { return each == ShellPlace::quoted; });
  }

  // It may go if it has nothing but whole arguments of a command that started earlier.
  void judge_middle_line() {
    const SimpleCommand* command = outline_.command_at(line_.span.begin - 1);
    const auto crosses = [&](const std::vector<Span>& parts, std::size_t offset) {
      const auto part = std::ranges::upper_bound(parts, offset, {}, &Span::end);
      return part != parts.end() && part->begin < offset;
    };
    const auto is_between_words = [&](std::size_t offset) {
      return !crosses(command->words, offset) && !crosses(command->redirections, offset);
    };
    const std::optional<Span> program = command == nullptr ? std::nullopt : command->program;
    const bool has_arguments_only = program && program->end < line_.span.begin &&
                                    outline_.at(*program) != "[[" && command->span.end >= code_.end &&
                                    is_between_words(line_.span.begin - 1) &&
                                    is_between_words(line_.span.end + 1);
    if (!has_arguments_only) line_.obstacle = "it is more than some arguments of a continued command";
  }

  // Quotes or a here-document may hold another script, of which only the ends of lines are looked at.
  void judge_literal_line() {
    const std::string_view before = std::string_view(outline_.text).substr(0, line_.span.begin);
    const std::string_view previous = before.substr(0, before.find_last_not_of(blanks) + 1);
    const auto runs_on = [](std::string_view text) {
      return text.ends_with('\\') || text.ends_with("&&") || text.ends_with('|');
    };
    const bool is_middle = previous.ends_with('\\') && outline_.at(code_).ends_with('\\');
    if (!is_middle && (runs_on(previous) || runs_on(outline_.at(code_)))) {
      line_.obstacle = "it is joined to the line before or after it";
    }
  }

  void judge_command_line() {
    const auto command = outline_.first_command_from(code_.begin);
    const bool is_one_command = command != outline_.commands.end() && command->span.begin == code_.begin &&
                                command->span.end <= code_.end &&
                                is_one_of(trim(outline_.at({command->span.end, code_.end})), {"", ";", "&"});
    if (!is_one_command) {
      line_.obstacle = "it is not one whole, simple command";
      return;
    }
    const Role role = outline_.blocks[command->block].role;
    if (command->is_joined) {
      line_.obstacle = "it is joined to another command, as by && or |";
    } else if (command->has_document) {
      line_.obstacle = "it opens a here-document";
    } else if (role == Role::condition || role == Role::loop_head) {
      line_.obstacle = "it is part of a condition or of a loop's head";
    } else if (next_command_reads_result()) {
      line_.obstacle = "the next command reads its exit status or process id";
    }
    if (role == Role::body) line_.body = command->block;
    if (role != Role::words) judge_kind(*command);
  }

  bool next_command_reads_result() const {
    const auto next = outline_.first_command_from(line_.span.end);
    const std::size_t end = next == outline_.commands.end() ? outline_.text.size() : next->span.end;
    const std::string_view code = outline_.at({line_.span.end, end});
    return contains(code, "$?") || contains(code, "${?") || contains(code, "$!") ||
           contains(code, "PIPESTATUS");
  }

  // A placeholder inside $(...) is another command's, as in export A=$(sed "s/#N#/1/" f).
  void judge_kind(const SimpleCommand& command) {
    const auto is_anothers = [&](const Hole& hole) {
      return hole.may_be_text || (hole.offset < code_.end && outline_.command_at(hole.offset) != &command);
    };
    if (command.words.empty() || std::ranges::any_of(line_.holes, is_anothers)) return;
    const std::string_view program = outline_.at(command.words.front());
    std::string_view argument = outline_.at(command.words.back());
    if (program == "export" && command.words.size() == 2 && is_assignment(argument)) {
      line_.exported = take_until(argument, '=');
    }
    if (program == "module" || !line_.exported.empty()) line_.kind = LineKind::harmless;
  }

  TemplateLine& line_;
  const ShellOutline& outline_;
  Span code_;  // The line without blanks, a trailing comment and a continuing backslash.
  bool is_comment_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
