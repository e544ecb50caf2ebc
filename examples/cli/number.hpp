#pragma once

#include <charconv>
#include <string>

#include <jobmeta/core/error.hpp>
#include <jobmeta/core/message.hpp>

namespace cli {

/// The value of an option. Throws InputError, which says what was `expected`.
template <class T>
T number(const std::string& option, const std::string& text, const std::string& expected) {
  T value{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure == std::errc() && end == text.data() + text.size()) return value;
  throw jobmeta::InputError(option + ": expected " + expected + ", found " + jobmeta::excerpt(text));
}

}  // namespace cli
