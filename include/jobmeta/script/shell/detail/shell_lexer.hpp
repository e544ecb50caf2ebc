#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2::detail {

/// What a byte of a shell script is part of. Quotes and brackets themselves belong to what is around them.
enum class ShellPlace : std::uint8_t {
  code,          // Plain commands. Only here do single quotes protect a word.
  substitution,  // The commands in $(...).
  quoted,        // Between quotes, or after a backslash or a dollar.
  expansion,     // In ${...}, arithmetic or backticks.
  comment,
  document,      // The body of a here-document.
  continuation,  // A backslash and the line break that it removes.
};

/// The bytes from `begin` up to `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct HereDocument {
  std::string terminator;
  Span body{};

  /// Leading tabs are taken to be stripped, as after <<-.
  bool is_ended_by(std::string_view line) const {
    take_while(line, "\t");
    return line == terminator;
  }
};

/// Cuts a bash script into tokens, and notes the place of every byte. It takes any text: what is not closed
/// runs to the end. Throws ValueError only past a limit on nesting.
class ShellLexer {
 public:
  enum class Kind { word, redirection, document_redirection, control, end };

  /// A redirection includes its target. A line break is a control operator.
  struct Token {
    Kind kind;
    Span span;
  };

  /// `read_commands` is called after each `$(`, and must take the tokens up to the `)` that closes it.
  ShellLexer(std::string_view text, std::function<void()> read_commands)
      : text_(text), read_commands_(std::move(read_commands)) {
    places.reserve(text.size());
  }

  std::vector<ShellPlace> places;       // Of the bytes read so far.
  std::vector<HereDocument> documents;  // In the order of their bodies.

  Token next() {
    skip_blanks_and_comments();
    const std::size_t begin = places.size();
    const Kind kind = read_token();
    return {kind, {begin, places.size()}};
  }

  /// Runs `read` one level deeper.
  template <class Read>
  void nested(const Read& read) {
    if (++depth_ > limits::shell_depth)
      throw ValueError(cat({"shell code is nested past the limit of ", limits::shell_depth, " levels"}));
    read();
    --depth_;
  }

 private:
  // Each operator comes before those that are its prefixes.
  static constexpr auto redirections = std::to_array<std::string_view>(
      {"<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"});
  static constexpr auto controls =
      std::to_array<std::string_view>({";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|", "(", ")"});
  static constexpr std::string_view word_ends = " \t\r\n;&|()<>";

  std::string_view rest() const { return text_.substr(places.size()); }
  void pass(std::size_t bytes, ShellPlace place) {
    places.insert(places.end(), std::min(bytes, rest().size()), place);
  }

  bool accept(std::string_view start, ShellPlace place) {
    if (!rest().starts_with(start)) return false;
    pass(start.size(), place);
    return true;
  }

  void skip_blanks_and_comments() {
    while (accept(" ", code_) || accept("\t", code_) || accept("\r", code_) ||
           accept("\\\n", ShellPlace::continuation)) {
    }
    if (rest().starts_with('#')) pass(rest().find('\n'), ShellPlace::comment);
  }

  Kind read_token() {
    if (rest().empty()) return Kind::end;
    if (accept("\n", code_)) {
      read_documents();
      return Kind::control;
    }
    if (accept("((", code_)) {
      read_expansion('(', ')');
      accept(")", code_);
      return Kind::word;
    }
    if (accept("<(", code_) || accept(">(", code_)) {
      read_substitution();
      return Kind::word;
    }
    std::string_view after_number = rest();
    const std::size_t digits = take_while(after_number, decimal_digits).size();
    for (const std::string_view redirection : redirections) {
      if (!after_number.starts_with(redirection)) continue;
      pass(digits + redirection.size(), code_);
      return read_target(redirection);
    }
    for (const std::string_view control : controls) {
      if (accept(control, code_)) return Kind::control;
    }
    read_word();
    return Kind::word;
  }

  Kind read_target(std::string_view redirection) {
    skip_blanks_and_comments();
    const std::size_t begin = places.size();
    read_word();
    if (redirection != "<<" && redirection != "<<-") return Kind::redirection;
    std::string terminator(text_.substr(begin, places.size() - begin));
    std::erase_if(terminator, [](char c) { return contains("'\"\\", c); });
    awaited_.push_back({std::move(terminator)});
    return Kind::document_redirection;
  }

  void read_documents() {
    for (HereDocument& document : std::exchange(awaited_, {})) {
      const auto line = [&] { return rest().substr(0, rest().find('\n')); };
      document.body.begin = places.size();
      while (!rest().empty() && !document.is_ended_by(line())) pass(line().size() + 1, ShellPlace::document);
      document.body.end = places.size();
      pass(line().size() + 1, code_);
      documents.push_back(std::move(document));
    }
  }

  void read_word() {
    while (!rest().empty() && !contains(word_ends, rest().front())) {
      if (!accept("\\\n", ShellPlace::continuation) && !read_quotes(code_)) read_part(code_);
    }
  }

  // Reads quoted text, if that comes next.
  bool read_quotes(ShellPlace around) {
    if (accept("'", around)) {
      pass(rest().find('\''), ShellPlace::quoted);
      accept("'", around);
    } else if (accept("$'", around)) {
      read_escaped_until("'", ShellPlace::quoted, around);
    } else if (accept("\"", around)) {
      while (!rest().empty() && !accept("\"", around)) read_part(ShellPlace::quoted);
    } else {
      return false;
    }
    return true;
  }

  // Reads one byte, or one of the things that are special both in double quotes and outside them.
  void read_part(ShellPlace place) {
    if (rest().starts_with('\\')) {
      pass(2, ShellPlace::quoted);
    } else if (accept("`", place)) {
      read_escaped_until("`", ShellPlace::expansion, place);
    } else if (accept("$((", place)) {
      read_expansion('(', ')');
      accept(")", place);
    } else if (accept("$(", place)) {
      read_substitution();
    } else if (accept("${", place)) {
      read_expansion('{', '}', place == ShellPlace::quoted);
    } else if (accept("$[", place)) {
      read_expansion('[', ']');
    } else if (accept("$", place)) {
      const bool has_name =
          !rest().empty() && !contains(word_ends, rest()[0]) && !contains("\"'`\\", rest()[0]);
      if (has_name) pass(1, ShellPlace::quoted);
    } else {
      pass(1, place);
    }
  }

  void read_escaped_until(std::string_view closer, ShellPlace inside, ShellPlace around) {
    while (!rest().empty() && !accept(closer, around)) pass(rest().starts_with('\\') ? 2 : 1, inside);
  }

  // Up to and with the closer of an opener that has been read. Inside double quotes, an apostrophe is a
  // letter.
  void read_expansion(char opener, char closer, bool is_in_quotes = false) {
    nested([&] {
      for (int open = 1; open > 0 && !rest().empty();) {
        const char c = rest().front();
        if (c == opener && opener != '{') ++open;
        if (c == closer) --open;
        if ((is_in_quotes && c == '\'') || !read_quotes(ShellPlace::expansion))
          read_part(ShellPlace::expansion);
      }
    });
  }

  void read_substitution() {
    const ShellPlace around = std::exchange(code_, ShellPlace::substitution);
    nested(read_commands_);
    code_ = around;
  }

  std::string_view text_;
  std::function<void()> read_commands_;
  ShellPlace code_ = ShellPlace::code;  // The place of unquoted text at this depth.
  std::vector<HereDocument> awaited_;   // Those whose bodies start on the next line.
  std::size_t depth_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
