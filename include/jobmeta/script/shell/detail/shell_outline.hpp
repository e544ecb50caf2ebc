#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/shell/detail/shell_lexer.hpp"

namespace jobmeta::inline v0_2::detail {

/// Stands in a script for text that is not known yet. It is a plain part of a word, but of no name.
inline constexpr char unknown_text = '?';

/// Whether `word` is `NAME=...`.
constexpr bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() < word.size() && !name.empty() && !is_digit(name[0]) && is_alphanumeric_or(name, "_");
}

/// A list of commands: the whole script, or one branch or body in it.
struct ShellBlock {
  enum class Role {
    optional,   // It may be empty: the script, or a branch of a case.
    body,       // It needs a command.
    condition,  // Its exit status decides something.
    loop_head,  // From `for` to `do`.
    patterns,   // From `case`, or `;;`, to the next `)`.
    words,      // The elements of an array.
  };

  Role role = Role::optional;
  std::size_t commands = 0;  // Simple and compound ones.
};

struct SimpleCommand {
  Span span;
  std::size_t block = 0;
  std::optional<std::size_t> outer{};  // The command in one of whose words it stands.
  std::vector<Span> words{};
  std::vector<Span> redirections{};
  std::optional<Span> program{};  // The first word that is no assignment.
  bool is_joined = false;         // To another command, as by && or |, or to a keyword such as `!`.
  bool has_document = false;
};

/// The structure of a bash script, as far as it tells what may be put into it or left out of it.
struct ShellOutline {
  std::string text;
  std::vector<ShellPlace> places{};  // Of each byte.
  std::vector<HereDocument> documents{};
  std::vector<ShellBlock> blocks{};       // The first is the whole script.
  std::vector<SimpleCommand> commands{};  // In the order in which they start.

  std::string_view at(Span span) const {
    return std::string_view(text).substr(span.begin, span.end - span.begin);
  }

  /// The first command that starts at `offset` or later.
  std::vector<SimpleCommand>::const_iterator first_command_from(std::size_t offset) const {
    return std::ranges::lower_bound(commands, offset, {},
                                    [](const SimpleCommand& each) { return each.span.begin; });
  }

  /// The innermost command that holds the byte at `offset`, or null.
  const SimpleCommand* command_at(std::size_t offset) const {
    const auto next = first_command_from(offset + 1);
    const SimpleCommand* command = next == commands.begin() ? nullptr : &*std::prev(next);
    while (command != nullptr && command->span.end <= offset) {
      command = command->outer ? &commands[*command->outer] : nullptr;
    }
    return command;
  }

  /// The here-document whose body holds the byte at `offset`, or null.
  const HereDocument* document_at(std::size_t offset) const {
    const auto found = std::ranges::upper_bound(documents, offset, {},
                                                [](const HereDocument& each) { return each.body.end; });
    return found != documents.end() && found->body.begin <= offset ? &*found : nullptr;
  }
};

}  // namespace jobmeta::inline v0_2::detail
