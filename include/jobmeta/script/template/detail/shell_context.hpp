#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// Follows a shell script far enough to tell whether single quotes would protect a word at the current place.
/// Where it cannot be sure, they would not.
class ShellContext {
 public:
  enum class Place { word, quoted, comment };

  Place place() const {
    if (in_comment_) return Place::comment;
    return open_.empty() && !in_document_ && !escaped_ && previous_ != '$' ? Place::word : Place::quoted;
  }

  /// The line that would end the current here-document; empty outside one.
  std::string_view terminator() const { return in_document_ ? terminators_[ended_] : std::string_view(); }

  /// Differs between two places if a quote, a substitution or a here-document opens or closes in between.
  std::size_t structure() const { return open_.size() + ((terminators_.size() + ended_) << 32); }

  /// Moves past more of the script.
  void read(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      if (in_document_) {
        read_document(c);
      } else if (c == '\n' && !escaped_ && in_commands()) {
        in_comment_ = false;
        in_document_ = ended_ < terminators_.size();
      } else if (!in_comment_) {
        i += read_code(text.substr(i));
      }
      previous_ = c;
    }
  }

  /// Whether `line` ends a here-document with this terminator. Leading tabs are taken to be stripped.
  static bool ends_document(std::string_view line, std::string_view terminator) {
    take_while(line, "\t");
    return line == terminator;
  }

 private:
  static constexpr char arithmetic = 'a';     // Two opening parentheses.
  static constexpr char dollar_quotes = '$';  // $'...'

  bool in_commands() const { return open_.empty() || open_.back() == '('; }

  void read_document(char c) {
    if (c != '\n') return line_.push_back(c);
    if (ends_document(line_, terminator())) ++ended_;
    in_document_ = ended_ < terminators_.size();
    line_.clear();
  }

  // Returns how many further bytes it took.
  std::size_t read_code(std::string_view text) {
    const char c = text[0];
    const char inner = open_.empty() ? ' ' : open_.back();
    const bool in_quotes = inner == '"' || inner == '`';
    if (escaped_ || (c == '\\' && inner != '\'')) {
      escaped_ = !escaped_;
    } else if (c == closer(inner)) {
      open_.pop_back();
    } else if (inner == '\'' || inner == dollar_quotes) {
      return 0;
    } else if (c == '(' && !in_quotes && (previous_ == '(' || inner == arithmetic)) {
      open_ += arithmetic;
    } else if (c == '`' || c == '"' || (contains("({[", c) && previous_ == '$') ||
               (c == '(' && inner == '(')) {
      open_ += c;
    } else if (c == '\'' && !in_quotes) {
      open_ += previous_ == '$' ? dollar_quotes : c;
    } else if (c == '#' && in_commands()) {
      in_comment_ = contains(" \t\n;&|(", previous_);
    } else if (text.starts_with("<<") && in_commands()) {
      return read_redirection(text);
    }
    return 0;
  }

  static char closer(char opener) {
    const std::size_t kind = std::string_view("'$\"`(a{[").find(opener);
    return kind == npos ? '\0' : "''\"`))}]"[kind];
  }

  std::size_t read_redirection(std::string_view text) {
    std::string_view rest = text.substr(2);
    if (rest.starts_with('<')) return 2;
    skip(rest, "-");
    take_while(rest, " \t");
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n;&|<>()"));
    std::string& terminator = terminators_.emplace_back();
    for (const char c : word) {
      if (!contains("'\"\\", c)) terminator += c;
    }
    return text.size() - rest.size() + word.size() - 1;
  }

  std::string open_;                      // What is not closed yet, innermost last.
  std::vector<std::string> terminators_;  // Of all here-documents so far.
  std::size_t ended_ = 0;                 // How many of those have ended.
  std::string line_;                      // Of a here-document.
  char previous_ = '\n';
  bool escaped_ = false;
  bool in_comment_ = false;
  bool in_document_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
