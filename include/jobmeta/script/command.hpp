#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2 {

/// A program and its arguments.
using Command = std::vector<std::string>;

namespace detail {

inline Command command_words(std::string_view text) {
  const std::vector<std::string_view> words = split(text);
  return {words.begin(), words.end()};
}

inline void extend(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

/// `path` without the ./ before it.
constexpr std::string_view plain_path(std::string_view path) {
  while (skip(path, "./")) take_while(path, "/");
  return path;
}

/// The last part of a program's path.
constexpr std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace detail
}  // namespace jobmeta::inline v0_2
