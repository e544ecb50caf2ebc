#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

// From the text of a directive to its words.
namespace jobmeta::inline v0_2::detail {

/// How a scheduler cuts a directive into words.
struct Lexing {
  enum class Backslash { plain, escapes_anywhere, as_in_shell };
  enum class Comment { starts_a_word, outside_quotes, anywhere };

  Backslash backslash = Backslash::plain;
  Comment comment = Comment::starts_a_word;
};

struct DirectiveWord {
  std::string text{};  // Without its quotes.
  std::string_view written{};
};

struct DirectiveWords {
  std::vector<DirectiveWord> words{};
  bool has_comment = false;
  bool has_open_quote = false;
};

inline bool is_escape(Lexing::Backslash rule, char quote, std::string_view rest) {
  if (rest.size() < 2 || rest[0] != '\\' || rule == Lexing::Backslash::plain) return false;
  return rule == Lexing::Backslash::escapes_anywhere || quote == 0 ||
         (quote == '"' && contains("\"\\", rest[1]));
}

/// The words are views of `line`.
inline DirectiveWords directive_words(std::string_view line, Lexing rules = {}) {
  DirectiveWords all;
  for (line = trim(line); !line.empty() && line.front() != '#'; line = trim(line)) {
    DirectiveWord& word = all.words.emplace_back(DirectiveWord{.written = line});
    char quote = 0;
    for (; !line.empty() && (quote != 0 || !is_blank(line.front())); line.remove_prefix(1)) {
      const char c = line.front();
      const auto cutting = quote == 0 ? Lexing::Comment::outside_quotes : Lexing::Comment::anywhere;
      if (c == '#' && rules.comment >= cutting) break;
      if (is_escape(rules.backslash, quote, line)) {
        line.remove_prefix(1);
        word.text += line.front();
      } else if (c == quote || (quote == 0 && contains("\"'", c))) {
        quote = c == quote ? '\0' : c;
      } else {
        word.text += c;
      }
    }
    word.written.remove_suffix(line.size());
    all.has_open_quote = quote != 0 && line.empty();
  }
  all.has_comment = !line.empty();
  return all;
}

}  // namespace jobmeta::inline v0_2::detail
