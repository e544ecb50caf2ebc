#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/shell/detail/shell_lexer.hpp"
#include "jobmeta/script/shell/detail/shell_outline.hpp"

namespace jobmeta::inline v0_2::detail {

/// Finds the commands and blocks of a bash script. Like the lexer, it takes any text.
class ShellParser {
 public:
  static ShellOutline outline(std::string text) {
    ShellOutline outline{std::move(text)};
    ShellParser parser(outline);
    // A stray closing bracket ends a list early, so it is read on.
    while (parser.lexer_.places.size() < outline.text.size()) parser.read_list();
    outline.places = std::move(parser.lexer_.places);
    outline.documents = std::move(parser.lexer_.documents);
    put_in_order(outline.commands);
    return outline;
  }

 private:
  using Role = ShellBlock::Role;
  using Kind = ShellLexer::Kind;

  // What the parser knows inside one pair of brackets, or outside all.
  struct Level {
    std::vector<std::size_t> open_blocks{};  // Innermost last.
    std::optional<std::size_t> command{};    // The one being read.

    bool joins_next = false;
    bool is_in_test = false;  // Between [[ and ]], where operators are words.
    bool awaits_function_name = false;
  };

  explicit ShellParser(ShellOutline& out)
      : out_(out), lexer_(out.text, [this] { read_brackets(Role::body); }) {
    open(Role::optional);
  }

  // The commands of a substitution are found before the word that holds it has ended.
  static void put_in_order(std::vector<SimpleCommand>& commands) {
    std::ranges::sort(commands, {}, [](const SimpleCommand& each) { return each.span.begin; });
    std::vector<std::size_t> around;
    for (std::size_t i = 0; i < commands.size(); ++i) {
      while (!around.empty() && commands[around.back()].span.end <= commands[i].span.begin) around.pop_back();
      if (!around.empty()) commands[i].outer = around.back();
      around.push_back(i);
    }
  }

  Role role() const { return out_.blocks[level_.open_blocks.back()].role; }

  void open(Role role) {
    level_.open_blocks.push_back(out_.blocks.size());
    out_.blocks.push_back({role});
    level_.joins_next = false;
  }

  void close() {
    if (level_.open_blocks.size() > 1) level_.open_blocks.pop_back();
    level_.joins_next = false;
  }

  void open_compound(Role role) {
    ++out_.blocks[level_.open_blocks.back()].commands;
    open(role);
  }

  void switch_to(Role role) {
    close();
    open(role);
  }

  void read_brackets(Role role) {
    Level around = std::exchange(level_, {});
    open(role);
    read_list();
    level_ = std::move(around);
  }

  // Up to a closing bracket that is not its own, or the end.
  void read_list() {
    for (;;) {
      const auto [kind, span] = lexer_.next();
      const std::string_view token = out_.at(span);
      if (kind == Kind::end) return;
      if (level_.is_in_test) {
        level_.is_in_test = token != "]]";
        out_.commands[*level_.command].span.end = span.end;
      } else if (role() == Role::patterns) {
        if (token == "esac") close();
        if (token == ")") switch_to(Role::optional);
      } else if (token == ")") {
        return;
      } else if (token == "(") {
        read_opening_bracket(span);
      } else if (kind == Kind::control) {
        read_control(token);
      } else if (kind != Kind::word || !read_keyword(token)) {
        add_to_command(kind, span);
      }
    }
  }

  void read_opening_bracket(Span bracket) {
    const bool follows_assignment = bracket.begin > 0 && out_.text[bracket.begin - 1] == '=';
    const bool defines_function =
        !follows_assignment && trim(std::string_view(out_.text).substr(bracket.end, 8)).starts_with(')');
    if (!level_.command) ++out_.blocks[level_.open_blocks.back()].commands;
    lexer_.nested([&] { read_brackets(level_.command ? Role::words : Role::body); });
    level_.joins_next = defines_function;
    if (!level_.command) return;
    out_.commands[*level_.command].span.end = lexer_.places.size();
    if (defines_function) level_.command.reset();
  }

  void read_control(std::string_view token) {
    const bool joins = is_one_of(token, {"&&", "||", "|", "|&"});
    if (joins && level_.command) out_.commands[*level_.command].is_joined = true;
    level_.joins_next = level_.joins_next || joins;
    level_.command.reset();
    if (is_one_of(token, {";;", ";&", ";;&"})) switch_to(Role::patterns);
  }

  // Returns whether `word` is a keyword here.
  bool read_keyword(std::string_view word) {
    const bool ends_bare_loop_head = role() == Role::loop_head && word == "do" &&
                                     (!level_.command || out_.commands[*level_.command].words.size() == 1);
    if (ends_bare_loop_head) level_.command.reset();
    if (level_.command || role() == Role::words) return false;
    if (std::exchange(level_.awaits_function_name, false)) return true;
    if (is_one_of(word, {"if", "while", "until"})) {
      open_compound(Role::condition);
    } else if (is_one_of(word, {"for", "select"})) {
      open_compound(Role::loop_head);
    } else if (word == "case") {
      open_compound(Role::patterns);
    } else if (word == "{") {
      open_compound(Role::body);
    } else if (is_one_of(word, {"then", "else", "do"})) {
      switch_to(Role::body);
    } else if (word == "elif") {
      switch_to(Role::condition);
    } else if (is_one_of(word, {"fi", "done", "esac", "}"})) {
      close();
    } else if (is_one_of(word, {"!", "time", "coproc", "function"})) {
      level_.joins_next = true;
      level_.awaits_function_name = word == "function";
    } else {
      return false;
    }
    return true;
  }

  void add_to_command(Kind kind, Span span) {
    if (!level_.command) start_command(span);
    SimpleCommand& command = out_.commands[*level_.command];
    command.span.end = span.end;
    (kind == Kind::word ? command.words : command.redirections).push_back(span);
    if (kind == Kind::word && !command.program && !is_assignment(out_.at(span))) command.program = span;
    if (kind == Kind::document_redirection) command.has_document = true;
    if (command.words.size() == 1 && out_.at(span) == "[[") level_.is_in_test = true;
  }

  void start_command(Span first) {
    level_.command = out_.commands.size();
    out_.commands.push_back({.span = first,
                             .block = level_.open_blocks.back(),

                             .is_joined = std::exchange(level_.joins_next, false)});
    ++out_.blocks[level_.open_blocks.back()].commands;
  }

  ShellOutline& out_;
  ShellLexer lexer_;
  Level level_;
};

}  // namespace jobmeta::inline v0_2::detail
