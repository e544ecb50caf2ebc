#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2::detail {

/// A parser's place in one line of text. The parser consumes `rest`, and an error then gives the position.
class Cursor {
 public:
  /// `what`, such as "host list", comes before the text in messages.
  explicit Cursor(std::string_view text, std::string_view what = {})
      : rest(text), whole_(text), what_(what) {}

  std::string_view rest;

  /// Throws InputError.
  [[noreturn]] void fail(std::string_view problem) const {
    const std::size_t position = whole_.size() - rest.size() + 1;
    throw InputError(
        cat({what_, what_.empty() ? "" : " ", excerpt(whole_), ": position ", position, ": ", problem}));
  }

  /// Throws an InputError that shows what comes next, and then gives any `advice`.
  [[noreturn]] void fail_expected(std::string_view expected, std::string_view advice = {}) const {
    constexpr std::size_t bytes_shown = 12;
    const std::string found = rest.empty() ? "the end" : excerpt(whole_characters(rest, bytes_shown));
    fail(cat({"expected ", expected, ", found ", found, advice.empty() ? "" : "; ", advice}));
  }

 private:
  std::string_view whole_;
  std::string_view what_;
};

}  // namespace jobmeta::inline v0_2::detail
